// Images and samplers, in terms of the neutral operations.

float4 ka_image_sample(int image, int element, int sampler, int how, float4 coordinates,
                       float level, float reference, float4 ddx, float4 ddy, int4 offset)
    __asm__("ka.image_sample");
float4 ka_image_fetch(int image, int element, int4 at, int level) __asm__("ka.image_fetch");
float4 ka_image_read(int image, int element, int4 at, int level) __asm__("ka.image_read");
void ka_image_write(int image, int element, int4 at, float4 texel) __asm__("ka.image_write");
int ka_image_query(int image, int element, int query, int level) __asm__("ka.image_query");

// From NeutralSample and NeutralQuery.
enum { LEVEL_ZERO = 1 };
enum { WIDTH, HEIGHT, DEPTH, CHANNEL_TYPE = 5, CHANNEL_ORDER };

#define INDEX_OF(Type) BUILTIN int index_of(Type resource) __asm__("builtin.resource_index");
INDEX_OF(sampler_t)

// Coordinates as the neutral operations take them.
#define PADDING(T)                                                                                 \
    HELPER T##4 padded(T at) { return (T##4)(at, 0, 0, 0); }                                       \
    HELPER T##4 padded(T##2 at) { return (T##4)(at, 0, 0); }                                       \
    HELPER T##4 padded(T##4 at) { return (T##4)(at.xyz, 0); }
PADDING(int)
PADDING(float)

HELPER float4 sample(int image, int sampler, float4 at) {
    return ka_image_sample(image, 0, sampler, LEVEL_ZERO, at, 0, 0, 0, 0, 0);
}

// Whole coordinates need a sampler that is neither normalised nor linear, which rounds them down.
HELPER float4 sample(int image, int sampler, int4 at) {
    return sample(image, sampler, __builtin_convertvector(at, float4));
}

// X(suffix, type of texel, from four floats' bits, to them, ...)
#define TO_HALVES(texel) __builtin_convertvector(texel, half4)
#define FROM_HALVES(texel) __builtin_convertvector(texel, float4)
#define FOR_EACH_TEXEL(X, ...)                                                                     \
    X(f, float4, as_float4, as_float4, __VA_ARGS__)                                                \
    X(i, int4, as_int4, as_float4, __VA_ARGS__)                                                    \
    X(ui, uint4, as_uint4, as_float4, __VA_ARGS__)                                                 \
    X(h, half4, TO_HALVES, FROM_HALVES, __VA_ARGS__)

#define SAMPLE_AS(name, Texel, unpack, Image, At)                                                  \
    BUILTIN Texel name(Image image, sampler_t sampler, At at) {                                    \
        return unpack(sample(index_of(image), index_of(sampler), padded(at)));                     \
    }
// opencl/sampled_writable.cl declares the second.
#define SAMPLE(suffix, Texel, unpack, pack, Image, At)                                             \
    SAMPLE_AS(read_image##suffix, Texel, unpack, read_only Image, At)                              \
    SAMPLE_AS(sampled_read_image##suffix, Texel, unpack, read_write Image, At)

#define READ(suffix, Texel, unpack, pack, Image, At, operation)                                    \
    BUILTIN Texel read_image##suffix(Image image, At at) {                                         \
        return unpack(operation(index_of(image), 0, padded(at), 0));                               \
    }

#define WRITE(suffix, Texel, unpack, pack, Image, At)                                              \
    BUILTIN void write_image##suffix(Image image, At at, Texel texel) {                            \
        ka_image_write(index_of(image), 0, padded(at), pack(texel));                               \
    }

#define QUERY(Result, name, Image, query)                                                          \
    BUILTIN Result get_image_##name(Image image) {                                                 \
        return ka_image_query(index_of(image), 0, query, 0);                                       \
    }

#define QUERIES_1D(Image)                                                                          \
    INDEX_OF(Image)                                                                                \
    QUERY(int, width, Image, WIDTH)                                                                \
    QUERY(int, channel_data_type, Image, CHANNEL_TYPE)                                             \
    QUERY(int, channel_order, Image, CHANNEL_ORDER)
#define QUERIES_2D(Image)                                                                          \
    QUERIES_1D(Image)                                                                              \
    QUERY(int, height, Image, HEIGHT)                                                              \
    BUILTIN int2 get_image_dim(Image image) {                                                      \
        return (int2)(get_image_width(image), get_image_height(image));                            \
    }
#define QUERIES_3D(Image)                                                                          \
    QUERIES_1D(Image)                                                                              \
    QUERY(int, height, Image, HEIGHT)                                                              \
    QUERY(int, depth, Image, DEPTH)                                                                \
    BUILTIN int4 get_image_dim(Image image) {                                                      \
        return (int4)(get_image_width(image), get_image_height(image), get_image_depth(image), 0); \
    }
#define QUERIES_1D_ARRAY(Image) QUERIES_1D(Image) QUERY(size_t, array_size, Image, DEPTH)
#define QUERIES_2D_ARRAY(Image) QUERIES_2D(Image) QUERY(size_t, array_size, Image, DEPTH)

#define IMAGE(Image, n, queries)                                                                   \
    queries(read_only Image) queries(write_only Image) queries(read_write Image)                   \
    FOR_EACH_TEXEL(SAMPLE, Image, int##n)                                                          \
    FOR_EACH_TEXEL(SAMPLE, Image, float##n)                                                        \
    FOR_EACH_TEXEL(READ, read_only Image, int##n, ka_image_fetch)                                  \
    FOR_EACH_TEXEL(READ, read_write Image, int##n, ka_image_read)                                  \
    FOR_EACH_TEXEL(WRITE, write_only Image, int##n)                                                \
    FOR_EACH_TEXEL(WRITE, read_write Image, int##n)
IMAGE(image1d_t, , QUERIES_1D)
IMAGE(image1d_buffer_t, , QUERIES_1D)
IMAGE(image1d_array_t, 2, QUERIES_1D_ARRAY)
IMAGE(image2d_t, 2, QUERIES_2D)
IMAGE(image2d_array_t, 4, QUERIES_2D_ARRAY)
IMAGE(image3d_t, 4, QUERIES_3D)

#define TO_DEPTH(texel) (texel).x
#define DEPTH_IMAGE(Image, n, queries)                                                             \
    queries(read_only Image) queries(write_only Image) queries(read_write Image)                   \
    SAMPLE(f, float, TO_DEPTH, , Image, int##n)                                                    \
    SAMPLE(f, float, TO_DEPTH, , Image, float##n)                                                  \
    READ(f, float, TO_DEPTH, , read_only Image, int##n, ka_image_fetch)                            \
    READ(f, float, TO_DEPTH, , read_write Image, int##n, ka_image_read)                            \
    WRITE(f, float, , padded, write_only Image, int##n)                                            \
    WRITE(f, float, , padded, read_write Image, int##n)
DEPTH_IMAGE(image2d_depth_t, 2, QUERIES_2D)
DEPTH_IMAGE(image2d_array_depth_t, 4, QUERIES_2D_ARRAY)
