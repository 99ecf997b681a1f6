#version 450
#extension GL_GOOGLE_include_directive : require
#include "textures.glsl"
layout(local_size_x = 8, local_size_y = 8) in;

void main() {
    tail[gl_LocalInvocationIndex] = use_textures(tail[gl_GlobalInvocationID.x]);
}
