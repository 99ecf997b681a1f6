#version 450
// A histogram of luminance, gathered in shared memory.
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) uniform sampler2D scene;
layout(binding = 1) buffer Bins { uint bins[256]; };
layout(binding = 2) uniform Range { float lowest, scale; };
shared uint own_bins[256];

void main() {
    own_bins[gl_LocalInvocationIndex] = 0;
    barrier();
    float light = dot(texelFetch(scene, ivec2(gl_GlobalInvocationID.xy), 0).rgb, vec3(0.21, 0.72, 0.07));
    atomicAdd(own_bins[uint(clamp((log2(light) - lowest) * scale, 0, 1) * 255)], 1);
    barrier();
    atomicAdd(bins[gl_LocalInvocationIndex], own_bins[gl_LocalInvocationIndex]);
}
