// min and max of any two numbers, in their common type.
#pragma once

#define __KA_EXTREME(name, comparison)                                                             \
    template <__ka_number A, __ka_number B> constexpr auto name(A a, B b) {                        \
        decltype(+a + b) first = a, second = b;                                                    \
        if constexpr (__is_floating_point(decltype(first)))                                        \
            if (!__builtin_is_constant_evaluated())                                                \
                return __builtin_elementwise_##name(first, second);                                \
        return first comparison second ? first : second;                                           \
    }                                                                                              \
    constexpr unsigned u##name(unsigned a, unsigned b) { return a comparison b ? a : b; }          \
    constexpr long long ll##name(long long a, long long b) { return a comparison b ? a : b; }      \
    constexpr unsigned long long ull##name(unsigned long long a, unsigned long long b) {           \
        return a comparison b ? a : b;                                                             \
    }
__KA_EXTREME(min, <)
__KA_EXTREME(max, >)
