#version 450
// Four octaves of value noise from an integer hash.
layout(local_size_x = 64) in;
layout(binding = 0) buffer Points { vec4 points[]; };

float corner(ivec2 cell) {
    uint bits = uint(cell.x) * 0x9e3779b1u ^ uint(cell.y) * 0x85ebca6bu;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return float(bits >> 8) / 16777216;
}

void main() {
    vec2 at = points[gl_GlobalInvocationID.x].xy;
    float sum = 0;
    for (int octave = 0; octave < 4; octave++, at *= 2) {
        ivec2 cell = ivec2(floor(at));
        vec2 t = smoothstep(0, 1, fract(at));
        sum = 2 * sum + mix(mix(corner(cell), corner(cell + ivec2(1, 0)), t.x),
                            mix(corner(cell + ivec2(0, 1)), corner(cell + 1), t.x), t.y);
    }
    points[gl_GlobalInvocationID.x].z = sum;
}
