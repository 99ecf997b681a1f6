// A host program that keeps its kernel in a string. kanalyze needs no OpenCL headers to find it,
// and reports costs and errors at this file's own lines:
//
//     kanalyze samples/host.c --annotate
#include <CL/cl.h>

#define STRING(x) #x
#define VALUE_OF(x) STRING(x)

#define LEVELS 16

// clang-format off
static const char *const source =
    "#define LEVELS " VALUE_OF(LEVELS) "\n"
    "kernel void posterize(global float4 *pixels, float gamma) {\n"
    "    size_t i = get_global_id(0);\n"
    "    float4 bright = native_powr(pixels[i], (float4)gamma);\n"
    "    pixels[i] = floor(bright * LEVELS) / LEVELS;\n"
    "}\n";
// clang-format on

cl_kernel build_posterize(cl_context context) {
    const char *text = source;
    cl_program program = clCreateProgramWithSource(context, 1, &text, NULL, NULL);
    if (clBuildProgram(program, 0, NULL, "", NULL, NULL) != CL_SUCCESS)
        return NULL;
    return clCreateKernel(program, "posterize", NULL);
}
