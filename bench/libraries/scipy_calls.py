"""Runs the calls that scipy.ts sends. Each request and each answer is one line of JSON."""

import base64
import json
import re
import sys
import time
from functools import reduce

import numpy as np
import scipy


def snake_case(name):
    return re.sub(r"[A-Z]", lambda match: "_" + match[0].lower(), name)


def decoded(value):
    if isinstance(value, list):
        return tuple(map(decoded, value))
    if not isinstance(value, dict):
        return value
    if "base64" not in value:
        return {snake_case(key): decoded(item) for key, item in value.items()}
    array = np.frombuffer(base64.b64decode(value["base64"])).reshape(value["shape"]).astype(value["dtype"])
    return eval(f"array{value['view']}")


def encoded(result):
    if isinstance(result, (tuple, list, dict)):
        return [encoded(part) for part in (result.values() if isinstance(result, dict) else result)]
    array = np.asarray(result)
    wide = array.astype(complex if array.dtype.kind == "c" else float)
    return {"shape": array.shape, "dtype": array.dtype.name, "base64": base64.b64encode(wide.tobytes()).decode()}


class Calls:
    def version(self):
        return scipy.__version__

    def prepare(self, name, args):
        self.function = reduce(getattr, snake_case(name).split("."), scipy)
        self.args = list(decoded(args))
        self.options = self.args.pop() if self.args and isinstance(self.args[-1], dict) else {}
        return encoded(self.function(*self.args, **self.options))

    def repeat(self, count):
        """Gives the milliseconds."""
        function, args, options = self.function, self.args, self.options
        start = time.perf_counter()
        for _ in range(count):
            function(*args, **options)
        return 1000 * (time.perf_counter() - start)


calls = Calls()
for line in sys.stdin:
    method, *arguments = json.loads(line)
    try:
        answer = {"value": getattr(calls, method)(*arguments)}
    except Exception as error:
        answer = {"error": repr(error)}
    print(json.dumps(answer), flush=True)
