#version 450
// Blends four bones' matrices for each vertex.
layout(local_size_x = 64) in;
struct Vertex { vec4 place, normal; uint bones, weights; };
layout(binding = 0) readonly buffer Rest { Vertex rest[]; };
layout(binding = 1) readonly buffer Bones { mat3x4 bones[]; };
layout(binding = 2) writeonly buffer Posed { vec4 posed[]; };

void main() {
    uint id = gl_GlobalInvocationID.x;
    vec4 weights = unpackUnorm4x8(rest[id].weights);
    mat3x4 blend = mat3x4(0);
    for (int i = 0; i < 4; i++)
        blend += bones[bitfieldExtract(rest[id].bones, 8 * i, 8)] * weights[i];
    posed[2 * id] = vec4(rest[id].place * blend, 1);
    posed[2 * id + 1] = vec4(normalize(rest[id].normal * blend), 0);
}
