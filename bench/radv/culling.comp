#version 450
// Lists the spheres that lie within six planes.
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer Spheres { vec4 spheres[]; };
layout(binding = 1) buffer Visible { uint visible_count, visible[]; };
layout(binding = 2) uniform Frustum { vec4 planes[6]; uint count; };

void main() {
    uint id = gl_GlobalInvocationID.x;
    if (id >= count)
        return;
    vec4 sphere = spheres[id];
    float nearest = sphere.w;
    for (int i = 0; i < 6; i++)
        nearest = min(nearest, dot(planes[i], vec4(sphere.xyz, 1)) + sphere.w);
    if (nearest > 0)
        visible[atomicAdd(visible_count, 1)] = id;
}
