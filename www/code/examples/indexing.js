import * as np from "numlane";

const a = np.arange(24).astype("int32").reshape(4, 6);
show(a, "a");
show(a.get("1:, ::-2"), "a[1:, ::-2]");

// Masks and lists of positions work too.
console.log("Multiples of 5:", a.get(a.mod(5).eq(0)));
console.log("Corners:", a.get([0, 0, -1, -1], [0, -1, 0, -1]));

// A slice is a view, so writing to it changes a.
a.get("1:3, 2:4").fill(-1);
show(a, "a, after a write through a view");

// JavaScript numbers are weak: they take the array's width.
console.log(a.add(1).dtype, a.astype("float32").mul(0.5).dtype);

// Remove the slashes to see what an error looks like.
// a.add(np.ones(5));
