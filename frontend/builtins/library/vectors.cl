// Choosing among the components of vectors.

#define SELECT(n, T, S, U)                                                                         \
    BUILTIN T##n select(T##n a, T##n b, S##n choice) { return choice < (S)0 ? b : a; }             \
    BUILTIN T##n select(T##n a, T##n b, U##n choice) { return as_##S##n(choice) < (S)0 ? b : a; }

#define SHUFFLE_TO(n, m, T, U)                                                                     \
    BUILTIN T##n shuffle(T##m x, U##n mask) {                                                      \
        T##n result;                                                                               \
        FOR_EACH_COMPONENT(i, n) result[i] = x[(uint)mask[i] % m];                                 \
        return result;                                                                             \
    }                                                                                              \
    BUILTIN T##n shuffle2(T##m x, T##m y, U##n mask) {                                             \
        return (mask & (U)m) != (U)0 ? shuffle(y, mask) : shuffle(x, mask);                        \
    }
#define SHUFFLE(m, T, U)                                                                           \
    SHUFFLE_TO(2, m, T, U) SHUFFLE_TO(4, m, T, U) SHUFFLE_TO(8, m, T, U) SHUFFLE_TO(16, m, T, U)

#define CHOICES(T, S, U) FOR_EACH_WIDTH(SELECT, T, S, U) FOR_EACH_POWER_OF_TWO(SHUFFLE, T, U)
FOR_EACH_TYPE(CHOICES)

#define ANY_AND_ALL(n, T)                                                                          \
    BUILTIN int any(T##n v) {                                                                      \
        bool found = false;                                                                        \
        FOR_EACH_COMPONENT(i, n) found |= v[i] < 0;                                                \
        return found;                                                                              \
    }                                                                                              \
    BUILTIN int all(T##n v) { return !any(~v); }
FOR_EACH_WIDTH(ANY_AND_ALL, char)
FOR_EACH_WIDTH(ANY_AND_ALL, short)
FOR_EACH_WIDTH(ANY_AND_ALL, int)
FOR_EACH_WIDTH(ANY_AND_ALL, long)
