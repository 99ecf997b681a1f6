// Takes every colour of the RGB cube to hue, saturation and value, and back again.
// A thread makes its colour from its own position and stores one packed pixel, so the kernel reads
// nothing and writes four bytes: arithmetic is what limits it.
//
//     kanalyze samples/hsv.cl --global 16777216

// Hue is counted in sixths of the colour wheel, from 0 up to 6.
float3 rgb_to_hsv(float3 rgb) {
    float value = fmax(fmax(rgb.x, rgb.y), rgb.z);
    float chroma = value - fmin(fmin(rgb.x, rgb.y), rgb.z);

    float primary = 4.0f; // the hue of the strongest channel
    float lean = rgb.x - rgb.y;
    if (value == rgb.x) {
        primary = rgb.y < rgb.z ? 6.0f : 0.0f;
        lean = rgb.y - rgb.z;
    } else if (value == rgb.y) {
        primary = 2.0f;
        lean = rgb.z - rgb.x;
    }

    float hue = chroma > 0.0f ? primary + lean / chroma : 0.0f;
    float saturation = value > 0.0f ? chroma / value : 0.0f;
    return (float3)(hue, saturation, value);
}

float3 hsv_to_rgb(float3 hsv) {
    // A channel is full within one sixth of its own hue, and fades out over the next sixth.
    float3 away = fabs(hsv.x - (float3)(3.0f, 2.0f, 4.0f));
    float3 pure = clamp((float3)(away.x - 1.0f, 2.0f - away.y, 2.0f - away.z), 0.0f, 1.0f);
    return hsv.z * (1.0f - hsv.y * (1.0f - pure));
}

uint pack_pixel(float3 rgb) {
    uint3 level = convert_uint3(rgb * 255.0f + 0.5f);
    return level.x | level.y << 8 | level.z << 16 | 0xff000000u;
}

__kernel void hsv(__global uint *pixels) {
    uint colour = get_global_id(0);
    uint3 level = (uint3)(colour, colour >> 8, colour >> 16) & 255u;
    float3 rgb = convert_float3(level) * (1.0f / 255.0f);
    pixels[colour] = pack_pixel(hsv_to_rgb(rgb_to_hsv(rgb)));
}
