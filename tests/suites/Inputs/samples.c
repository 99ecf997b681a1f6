// The OpenCL samples as plain C loops, which tests/suites/samples.py loads as a library.
#include <math.h>
#include <stdint.h>

static uint32_t level(double channel) {
    return (uint32_t)(channel * 255 + 0.5);
}

// By the textbook's six sectors, where the sample takes a shorter way.
static uint32_t hsv_round_trip(double red, double green, double blue) {
    double value = fmax(red, fmax(green, blue));
    double chroma = value - fmin(red, fmin(green, blue));
    double saturation = value > 0 ? chroma / value : 0;
    double hue = chroma == 0      ? 0
                 : value == red   ? fmod(6 + (green - blue) / chroma, 6)
                 : value == green ? 2 + (blue - red) / chroma
                                  : 4 + (red - green) / chroma;

    double part = hue - floor(hue), low = value * (1 - saturation);
    double falling = value * (1 - saturation * part);
    double rising = value * (1 - saturation * (1 - part));
    const double sectors[6][3] = {{value, rising, low}, {falling, value, low},
                                  {low, value, rising}, {low, falling, value},
                                  {rising, low, value}, {value, low, falling}};
    const double *rgb = sectors[(int)hue];
    return level(rgb[0]) | level(rgb[1]) << 8 | level(rgb[2]) << 16 | 0xff000000u;
}

void hsv(uint32_t *pixels, int count) {
    for (int i = 0; i < count; i++)
        pixels[i] = hsv_round_trip((i & 255) / 255.0, (i >> 8 & 255) / 255.0, (i >> 16) / 255.0);
}

void saxpy(float *y, const float *x, float a, int count) {
    for (int i = 0; i < count; i++)
        y[i] += a * x[i];
}

void matmul(float *c, const float *a, const float *b, int size) {
    for (int row = 0; row < size; row++)
        for (int column = 0; column < size; column++)
            for (int k = 0; k < size; k++)
                c[row * size + column] += a[row * size + k] * b[k * size + column];
}

void reduce(float *sums, const float *values, int count, int group_size) {
    for (int i = 0; i < count; i++)
        sums[i / group_size] += values[i];
}

static uint32_t escape_steps(float c_real, float c_imaginary, uint32_t limit) {
    float real = 0, imaginary = 0;
    uint32_t steps = 0;
    for (; steps < limit && real * real + imaginary * imaginary <= 4; steps++) {
        float next_real = real * real - imaginary * imaginary + c_real;
        imaginary = 2 * real * imaginary + c_imaginary;
        real = next_real;
    }
    return steps;
}

void mandelbrot(uint32_t *steps, int width, int height, int limit) {
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            steps[y * width + x] =
                escape_steps(-2 + 3.0f * x / width, -1.5f + 3.0f * y / height, limit);
}
