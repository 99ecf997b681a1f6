// Tells a file's language from its name or its text.
#include "frontend/language.h"

#include "frontend/source.h"

#include <string.h>

static const struct {
    Language language;
    const char *extensions; // each between spaces
} by_extension[] = {
    {LANGUAGE_OPENCL, " cl ocl clc opencl clcpp "},
    {LANGUAGE_HIP, " hip cu "},
    {LANGUAGE_HLSL, " hlsl fx compute usf psh vsh csh "},
    {LANGUAGE_GLSL, " glsl comp frag vert fs vs fsh geom tesc tese "},
    {LANGUAGE_SPIRV, " spv spirv "},
    {LANGUAGE_HOST, " c cc cpp cxx c++ m mm py pyx rs "},
    {LANGUAGE_ISA, " isa "},
};

// The first that matches decides.
static const struct {
    Language language;
    const char *marker;
} by_marker[] = {
    {LANGUAGE_GLSL, "#version "},
    {LANGUAGE_HOST, "import pyopencl"},
    {LANGUAGE_HOST, "fn main()"},
    {LANGUAGE_HOST, "clCreateProgramWithSource"},
    {LANGUAGE_HOST, "cl::Program"},
    {LANGUAGE_HOST, "std::"},
    {LANGUAGE_HOST, "<CL/"},
    {LANGUAGE_HOST, "\"__kernel"},
    {LANGUAGE_HOST, "\"kernel void"},
    {LANGUAGE_OPENCL, "__kernel"},
    {LANGUAGE_OPENCL, "kernel void"},
    {LANGUAGE_OPENCL, "get_global_id"},
    {LANGUAGE_HIP, "__global__"},
    {LANGUAGE_HLSL, "numthreads"},
    {LANGUAGE_HLSL, "SV_"},
    {LANGUAGE_HLSL, "cbuffer"},
    {LANGUAGE_HLSL, ": COLOR"},
    {LANGUAGE_HLSL, ": POSITION"},
    {LANGUAGE_GLSL, "gl_Frag"},
    {LANGUAGE_GLSL, "gl_Position"},
    {LANGUAGE_GLSL, "mainImage"},
    {LANGUAGE_GLSL, "gl_GlobalInvocationID"},
    {LANGUAGE_ISA, "END_OF_PROGRAM"},
    {LANGUAGE_ISA, " ALU: "},
    {LANGUAGE_OPENCL, "kernel __attr"},
    {LANGUAGE_OPENCL, "__global "},
};

Language source_language_of_path(const char *path) {
    const char *dot = strrchr(path, '.');
    size_t length = dot ? strlen(dot + 1) : 0;
    if (length == 0 || strchr(dot, ' '))
        return LANGUAGE_UNKNOWN;
    for (int i = 0; i < COUNT_OF(by_extension); i++)
        for (const char *at = by_extension[i].extensions; (at = strcasestr(at + 1, dot + 1));)
            if (at[-1] == ' ' && at[length] == ' ')
                return by_extension[i].language;
    return LANGUAGE_UNKNOWN;
}

Language source_language_of_text(const char *text, size_t length) {
    if (length >= 4 &&
        (memcmp(text, "\x03\x02\x23\x07", 4) == 0 || memcmp(text, "\x07\x23\x02\x03", 4) == 0))
        return LANGUAGE_SPIRV;
    for (int i = 0; i < COUNT_OF(by_marker); i++)
        if (memmem(text, length, by_marker[i].marker, strlen(by_marker[i].marker)))
            return by_marker[i].language;
    return LANGUAGE_UNKNOWN;
}

bool source_is_hip_program(const char *text) {
    if (strstr(text, "clCreateProgram") || strstr(text, "cl::Program") || strstr(text, "pyopencl"))
        return false;
    bool launches = strstr(text, "hip_runtime") || strstr(text, "cuda_runtime") ||
                    strstr(text, "hipLaunchKernel") || strstr(text, ">>>(");
    bool has_opencl = strstr(text, "__kernel") || strstr(text, "kernel void");
    return strstr(text, "__global__") || (launches && !has_opencl);
}

Language frontend_language(const SourceRequest *request) {
    return request->language ? request->language : source_language_of_path(request->path);
}
