// Counts the steps that each point of the plane takes to escape the Mandelbrot set.
// Neighbouring threads leave the loop at different times, and their wavefront goes on until the
// last of them has left.
//
//     kanalyze samples/mandelbrot.cl --global 1024,1024 --arg limit=256

__kernel void mandelbrot(__global uint *steps, uint limit) {
    uint x = get_global_id(0), width = get_global_size(0);
    uint y = get_global_id(1), height = get_global_size(1);
    float c_real = -2.0f + 3.0f * x / width;
    float c_imaginary = -1.5f + 3.0f * y / height;

    float real = 0.0f, imaginary = 0.0f;
    uint taken = 0;
    while (taken < limit && real * real + imaginary * imaginary <= 4.0f) {
        float next_real = real * real - imaginary * imaginary + c_real;
        imaginary = 2.0f * real * imaginary + c_imaginary;
        real = next_real;
        taken++;
    }
    steps[y * width + x] = taken;
}
