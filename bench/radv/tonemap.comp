#version 450
// Exposure, a filmic curve, a vignette and gamma.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) uniform sampler2D scene;
layout(binding = 1, rgba8) uniform writeonly image2D screen;
layout(binding = 2) uniform Settings { mat3 grade; vec2 pixel; float exposure, gamma; };

void main() {
    vec2 uv = (vec2(gl_GlobalInvocationID.xy) + 0.5) * pixel;
    vec3 colour = grade * textureLod(scene, uv, 0).rgb * exp2(exposure);
    colour = colour * (2.5 * colour + 0.03) / (colour * (2.4 * colour + 0.6) + 0.14);
    colour *= smoothstep(0.9, 0.3, length(uv - 0.5));
    imageStore(screen, ivec2(gl_GlobalInvocationID.xy), vec4(pow(colour, vec3(1 / gamma)), 1));
}
