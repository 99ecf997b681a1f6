#version 450
// The pull of all bodies on each, through a tile in shared memory.
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Bodies { vec4 bodies[]; };
layout(binding = 1) buffer Speeds { vec4 speeds[]; };
layout(binding = 2) uniform Settings { uint count, tile_size; float step_time, softening; };
shared vec4 tile[256];

void main() {
    vec3 own = bodies[gl_GlobalInvocationID.x].xyz, pull = vec3(0);
    for (uint first = 0; first < count; first += 256) {
        tile[gl_LocalInvocationID.x] = bodies[first + gl_LocalInvocationID.x];
        barrier();
        for (uint i = 0; i < tile_size; i++) {
            vec3 apart = tile[i].xyz - own;
            float inverse = inversesqrt(dot(apart, apart) + softening);
            pull += apart * (tile[i].w * inverse * inverse * inverse);
        }
        barrier();
    }
    speeds[gl_GlobalInvocationID.x].xyz += pull * step_time;
}
