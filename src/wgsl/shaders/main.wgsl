// Every shader's entry point. Long work is split into several dispatches, each with a range of the workgroups.

@group(0) @binding(0) var<uniform> p: Parameters;

@compute @workgroup_size(WORKGROUP)
fn main(
  @builtin(workgroup_id) id: vec3u,
  @builtin(num_workgroups) grid: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  mention_bindings();
  let group = p.first_group + id.y * grid.x + id.x;
  if (group < p.end_group) { run(group, thread); }
}
