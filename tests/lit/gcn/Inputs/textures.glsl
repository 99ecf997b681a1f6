// Every kind of image operation that a pixel shader and a compute shader share.
layout(binding = 0) uniform sampler1D line;
layout(binding = 1) uniform sampler1DArray lines;
layout(binding = 2) uniform sampler2D planes[4];
layout(binding = 3) uniform sampler2DArray layers;
layout(binding = 4) uniform sampler3D volume;
layout(binding = 5) uniform samplerCubeArray cubes;
layout(binding = 6) uniform sampler2DShadow shadow;
layout(binding = 7) uniform sampler2DMSArray samples;
layout(binding = 8) uniform samplerBuffer texels;
layout(binding = 9, rgba8) uniform image3D written;
layout(binding = 10, r32ui) uniform uimage2D counters;
layout(binding = 11, r32ui) uniform uimageBuffer counter_buffer;
layout(binding = 12) buffer Tail { vec4 tail[]; };

vec4 use_textures(vec4 v) {
    ivec4 i = ivec4(v);
    vec4 sum = textureLod(line, v.x, v.y) + textureGrad(lines, v.xy, v.z, v.w);
    sum += textureLodOffset(planes[i.x & 3], v.xy, 0, ivec2(1, -1));
    sum += textureGatherOffset(layers, v.xyz, i.xy, 2) + textureGather(shadow, v.xy, v.z);
    sum += textureGradOffset(volume, v.xyz, v.yzw, v.zwx, ivec3(1, 2, 3));
    sum += textureGrad(cubes, v, v.yzw, v.zwx) + textureGrad(shadow, v.xyz, v.yz, v.zw);
    sum += texelFetch(layers, i.xyz, i.w) + texelFetch(samples, i.xyz, i.w) + texelFetch(texels, i.x);
    sum.xyz += textureSize(volume, i.x) + textureQueryLevels(line) + tail.length();
    imageStore(written, i.xyz, sum + imageLoad(written, i.yzw));
    imageStore(counter_buffer, i.y, uvec4(i));
    sum.x += imageAtomicCompSwap(counters, i.xy, 1u, 2u) + imageAtomicMax(counter_buffer, i.x, 3u);
    return sum;
}
