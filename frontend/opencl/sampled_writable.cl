// Lets a read_write image be read through a sampler. Clang declares a built-in only if nothing else
// has its name, so the new forms can't join the old ones: all go under a name of their own.
#define __SAMPLED(Texel, name, Image, At)                                                          \
    Texel __attribute__((overloadable)) sampled_##name(read_write Image, sampler_t, At);           \
    static Texel __attribute__((overloadable))                                                     \
    sampled_##name(read_only Image image, sampler_t sampler, At at) {                              \
        return name(image, sampler, at);                                                           \
    }
#define __UNSAMPLED(Texel, name, Image, At)                                                        \
    static Texel __attribute__((overloadable)) sampled_##name(Image image, At at) {                \
        return name(image, at);                                                                    \
    }
#define __READS(Texel, name, Image, n)                                                             \
    __SAMPLED(Texel, name, Image, int##n)                                                          \
    __SAMPLED(Texel, name, Image, float##n)                                                        \
    __UNSAMPLED(Texel, name, read_only Image, int##n)                                              \
    __UNSAMPLED(Texel, name, read_write Image, int##n)
#define __COLOUR_READS(Image, n)                                                                   \
    __READS(float4, read_imagef, Image, n)                                                         \
    __READS(int4, read_imagei, Image, n) __READS(uint4, read_imageui, Image, n)
__COLOUR_READS(image1d_t, )
__COLOUR_READS(image1d_array_t, 2)
__COLOUR_READS(image2d_t, 2)
__COLOUR_READS(image2d_array_t, 4)
__COLOUR_READS(image3d_t, 4)
__READS(float, read_imagef, image2d_depth_t, 2)
__READS(float, read_imagef, image2d_array_depth_t, 4)
#define read_imagef sampled_read_imagef
#define read_imagei sampled_read_imagei
#define read_imageui sampled_read_imageui
