// Texture objects. How one filters is the host's choice, so it is taken to pick the nearest texel.
#pragma once

#include <kanalyze/vectors.hip>

typedef struct __hip_texture *hipTextureObject_t, *cudaTextureObject_t;

typedef __ka_native<float, 4> __ka_float4;
typedef __ka_native<int, 4> __ka_int4;
__device__ int __ka_image_of(hipTextureObject_t, int shape) __asm__("builtin.texture");
__device__ __ka_float4 __ka_fetch(int image, int element, __ka_int4 at, int level)
    __asm__("ka.image_fetch");
__device__ __ka_float4 __ka_sample(int image, int element, int sampler, int how, __ka_float4 at,
                                   float level, float reference, __ka_float4 ddx, __ka_float4 ddy,
                                   __ka_int4 offset) __asm__("ka.image_sample");

// From ImageShape, NeutralSampler and NeutralSample.
enum { __KA_1D, __KA_2D, __KA_3D, __KA_1D_ARRAY = 4, __KA_2D_ARRAY, __KA_BUFFER = 9 };
enum { __KA_NEAREST_CLAMPED = 16 | 2, __KA_LEVEL_ZERO = 1 };

template <__ka_number T> __KA_DEVICE void __ka_unpack(T &to, __ka_float4 texel, int index = 0) {
    float bits = texel[index];
    to = __is_floating_point(T) ? T(bits) : T(__builtin_bit_cast(int, bits));
}
template <class T, unsigned N> __KA_DEVICE void __ka_unpack(__KA_VECTOR &to, __ka_float4 texel) {
    int index = 0;
    to = __ka_zip(to, to, [&](T component, T) {
        return __ka_unpack(component, texel, index++), component;
    });
}

template <class T> __KA_DEVICE T __ka_texel(__ka_float4 bits) {
    T texel = {};
    return __ka_unpack(texel, bits), texel;
}
template <class T, int Shape> __KA_DEVICE T __ka_look_up(hipTextureObject_t t, __ka_float4 at) {
    return __ka_texel<T>(__ka_sample(__ka_image_of(t, Shape), 0, ~__KA_NEAREST_CLAMPED,
                                     __KA_LEVEL_ZERO, at, 0, 0, 0, 0, 0));
}

template <class T> __KA_DEVICE T tex1Dfetch(hipTextureObject_t t, int x) {
    return __ka_texel<T>(__ka_fetch(__ka_image_of(t, __KA_BUFFER), 0, __ka_int4{x, 0, 0, 0}, 0));
}
template <class T> __KA_DEVICE T tex1D(hipTextureObject_t t, float x) {
    return __ka_look_up<T, __KA_1D>(t, __ka_float4{x, 0, 0, 0});
}
template <class T> __KA_DEVICE T tex2D(hipTextureObject_t t, float x, float y) {
    return __ka_look_up<T, __KA_2D>(t, __ka_float4{x, y, 0, 0});
}
template <class T> __KA_DEVICE T tex3D(hipTextureObject_t t, float x, float y, float z) {
    return __ka_look_up<T, __KA_3D>(t, __ka_float4{x, y, z, 0});
}
template <class T> __KA_DEVICE T tex1DLayered(hipTextureObject_t t, float x, int layer) {
    return __ka_look_up<T, __KA_1D_ARRAY>(t, __ka_float4{x, float(layer), 0, 0});
}
template <class T> __KA_DEVICE T tex2DLayered(hipTextureObject_t t, float x, float y, int layer) {
    return __ka_look_up<T, __KA_2D_ARRAY>(t, __ka_float4{x, y, float(layer), 0});
}
