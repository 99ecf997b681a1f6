#version 450
#extension GL_GOOGLE_include_directive : require
#include "textures.glsl"
layout(location = 0) in vec4 v;
layout(location = 0) out vec4 colour;

void main() {
    colour = use_textures(v + gl_FragCoord) + texture(cubes, v, v.x) + texture(shadow, v.xyz);
    colour.xy += textureQueryLod(layers, v.xy) + fwidth(v.zw);
    gl_FragDepth = gl_FrontFacing ? gl_SampleID : gl_PrimitiveID;
}
