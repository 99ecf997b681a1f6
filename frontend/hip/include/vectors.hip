// float4 and its kin. The union with a native vector makes LLVM load and store them whole.
#pragma once

template <class T, unsigned N> struct HIP_vector_type;
template <class T, unsigned N> using __ka_native = T __attribute__((ext_vector_type(N)));

// HIP's have constructors, of which one fills every component. CUDA's are aggregates.
template <class T> struct HIP_vector_type<T, 1> {
    T x;
};
template <class T> struct HIP_vector_type<T, 2> {
    union {
        struct { T x, y; };
        __ka_native<T, 2> data;
    };
#ifndef __CUDACC__
    HIP_vector_type() = default;
    constexpr explicit HIP_vector_type(T all) : x(all), y(all) {}
    template <class A, class B>
    constexpr HIP_vector_type(A x, B y) : x(x), y(y) {}
#endif
};
template <class T> struct HIP_vector_type<T, 3> {
    T x, y, z;
#ifndef __CUDACC__
    HIP_vector_type() = default;
    constexpr explicit HIP_vector_type(T all) : x(all), y(all), z(all) {}
    template <class A, class B, class C>
    constexpr HIP_vector_type(A x, B y, C z) : x(x), y(y), z(z) {}
#endif
};
template <class T> struct HIP_vector_type<T, 4> {
    union {
        struct { T x, y, z, w; };
        __ka_native<T, 4> data;
    };
#ifndef __CUDACC__
    HIP_vector_type() = default;
    constexpr explicit HIP_vector_type(T all) : x(all), y(all), z(all), w(all) {}
    template <class A, class B, class C, class D>
    constexpr HIP_vector_type(A x, B y, C z, D w) : x(x), y(y), z(z), w(w) {}
#endif
};

// As templates, these cost nothing until they are called.
#define __KA_VECTORS(name, Element)                                                                \
    typedef HIP_vector_type<Element, 1> name##1;                                                   \
    typedef HIP_vector_type<Element, 2> name##2;                                                   \
    typedef HIP_vector_type<Element, 3> name##3;                                                   \
    typedef HIP_vector_type<Element, 4> name##4;                                                   \
    template <class V = name##1> constexpr V make_##name##1(Element x) { return {x}; }             \
    template <class V = name##2> constexpr V make_##name##2(Element x, Element y) {                \
        return {x, y};                                                                             \
    }                                                                                              \
    template <class V = name##3> constexpr V make_##name##3(Element x, Element y, Element z) {     \
        return {x, y, z};                                                                          \
    }                                                                                              \
    template <class V = name##4>                                                                   \
    constexpr V make_##name##4(Element x, Element y, Element z, Element w) {                       \
        return {x, y, z, w};                                                                       \
    }
__KA_VECTORS(float, float) __KA_VECTORS(double, double)

#define __KA_VECTOR HIP_vector_type<T, N>

// The vector of the function's values for each pair of components.
template <class T, unsigned N, class Function>
constexpr __KA_VECTOR __ka_zip(__KA_VECTOR a, __KA_VECTOR b, Function function) {
    a.x = function(a.x, b.x);
    if constexpr (N > 1) a.y = function(a.y, b.y);
    if constexpr (N > 2) a.z = function(a.z, b.z);
    if constexpr (N > 3) a.w = function(a.w, b.w);
    return a;
}

template <class T, unsigned N>
constexpr bool operator==(const __KA_VECTOR &a, const __KA_VECTOR &b) {
    bool same = true;
    __ka_zip(a, b, [&](T left, T right) { return same &= left == right; });
    return same;
}
template <class T, unsigned N> constexpr __KA_VECTOR operator-(const __KA_VECTOR &a) {
    return __ka_zip(a, a, [](T x, T) { return -x; });
}

#define __KA_VECTOR_OPERATOR(op)                                                                   \
    template <class T, unsigned N>                                                                 \
    constexpr __KA_VECTOR operator op(const __KA_VECTOR &a, const __KA_VECTOR &b) {                \
        return __ka_zip(a, b, [](T x, T y) { return x op y; });                                    \
    }                                                                                              \
    template <class T, unsigned N, __ka_number U>                                                  \
    constexpr __KA_VECTOR operator op(const __KA_VECTOR &a, U b) {                                 \
        return __ka_zip(a, a, [=](T x, T) { return x op T(b); });                                  \
    }                                                                                              \
    template <class T, unsigned N, __ka_number U>                                                  \
    constexpr __KA_VECTOR operator op(U a, const __KA_VECTOR &b) {                                 \
        return __ka_zip(b, b, [=](T y, T) { return T(a) op y; });                                  \
    }                                                                                              \
    template <class T, unsigned N, class U>                                                        \
    constexpr __KA_VECTOR &operator op##=(__KA_VECTOR &a, const U &b) {                            \
        return a = a op b;                                                                         \
    }
__KA_VECTOR_OPERATOR(+) __KA_VECTOR_OPERATOR(-) __KA_VECTOR_OPERATOR(*) __KA_VECTOR_OPERATOR(/)
