// int4 and its kin.
#pragma once

#include <kanalyze/vectors.hip>

__KA_VECTORS(char, char) __KA_VECTORS(uchar, unsigned char)
__KA_VECTORS(short, short) __KA_VECTORS(ushort, unsigned short)
__KA_VECTORS(int, int) __KA_VECTORS(uint, unsigned)
__KA_VECTORS(long, long) __KA_VECTORS(ulong, unsigned long)
__KA_VECTORS(longlong, long long) __KA_VECTORS(ulonglong, unsigned long long)

template <class T, unsigned N> constexpr __KA_VECTOR operator~(const __KA_VECTOR &a) {
    return __ka_zip(a, a, [](T x, T) { return ~x; });
}
__KA_VECTOR_OPERATOR(%) __KA_VECTOR_OPERATOR(&) __KA_VECTOR_OPERATOR(|) __KA_VECTOR_OPERATOR(^)
__KA_VECTOR_OPERATOR(<<) __KA_VECTOR_OPERATOR(>>)
