#version 450
// The source of tests/fuzz/spirv/series.spv: glslangValidator -V, then spirv-opt -O.
layout(local_size_x_id = 0, local_size_x = 4) in;
layout(constant_id = 1) const uint HALF = 1;
const uint FACTOR = 2 * HALF + 1;
layout(binding = 0) buffer Values { uint values[]; };

void main() {
    uint previous = 1, current = 0;
    for (uint i = 0; i < values[gl_GlobalInvocationID.x]; i++) {
        uint next = previous + current;
        previous = current;
        current = next;
    }
    values[gl_GlobalInvocationID.x] = current * FACTOR;
}
