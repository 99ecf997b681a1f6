#version 450
// Deferred point lights with a microfacet highlight.
layout(local_size_x = 8, local_size_y = 8) in;
struct Light { vec4 place, colour; };
layout(binding = 0) uniform sampler2D depths;
layout(binding = 1) uniform sampler2D normals;
layout(binding = 2, rgba16f) uniform writeonly image2D lit;
layout(binding = 3) uniform View { mat4 unproject; vec3 eye; int count; vec2 pixel; Light lights[64]; };

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    vec4 point = unproject * vec4(vec2(at) * pixel * 2 - 1, texelFetch(depths, at, 0).x, 1);
    vec4 surface = texelFetch(normals, at, 0);
    vec3 place = point.xyz / point.w, normal = normalize(surface.xyz), view = normalize(eye - place);
    vec3 sum = vec3(0);
    for (int i = 0; i < count; i++) {
        vec3 ray = lights[i].place.xyz - place;
        float reach = 1 - dot(ray, ray) * lights[i].place.w;
        if (reach <= 0)
            continue;
        ray = normalize(ray);
        float facing = max(dot(normal, normalize(ray + view)), 0), rough = surface.w * surface.w;
        float spread = facing * facing * (rough - 1) + 1;
        float fresnel = 0.04 + 0.96 * pow(1 - max(dot(view, normal), 0), 5);
        sum += lights[i].colour.rgb * reach * max(dot(normal, ray), 0) * (1 + fresnel * rough / (spread * spread));
    }
    imageStore(lit, at, vec4(sum, 1));
}
