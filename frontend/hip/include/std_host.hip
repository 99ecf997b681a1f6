// The outlines of the host's commonest classes, for the same reason as host_api.hip, and so that a
// struct that mentions one can still serve a kernel. They have the sizes that they have on Linux.
#pragma once

#include <kanalyze/host_api.hip>
#include <kanalyze/std_utility.hip>

namespace std {
using ::atoi, ::atol, ::atof, ::rand, ::srand, ::exit, ::fprintf;

template <class T> class vector {
    T *first, *last, *limit;

  public:
    typedef T value_type, *iterator;
    vector();
    vector(initializer_list<T>);
    explicit vector(size_t, const T & = T());
    template <class Iterator> vector(Iterator *, Iterator *);
    T &operator[](size_t) const, &at(size_t) const, &front() const, &back() const;
    T *data() const, *begin() const, *end() const, *cbegin() const, *cend() const;
    size_t size() const;
    bool empty() const;
    void push_back(const T &), resize(size_t, const T & = T()), reserve(size_t), clear();
};

class string {
    char *parts[4];

  public:
    string();
    string(const char *);
    char &operator[](size_t) const;
    const char *c_str() const, *data() const;
    size_t size() const, length() const;
    bool empty() const, operator==(const string &) const;
    string &operator+=(const string &);
    friend string operator+(const string &, const string &);
};
template <class T> string to_string(T);
int stoi(const string &);

struct ostream {
    template <class T> ostream &operator<<(const T &);
};
struct istream;
extern ostream cout, cerr;
extern const int endl, flush;

template <long Numerator, long Denominator = 1> struct ratio;
typedef ratio<1, 1000> milli;
typedef ratio<1, 1000000> micro;
typedef ratio<1, 1000000000> nano;

namespace chrono {
template <class Count, class Unit = ratio<1>> class duration {
    Count ticks;

  public:
    duration(Count = 0);
    template <class C, class U> duration(duration<C, U>);
    Count count() const;
};
typedef duration<long> seconds;
typedef duration<long, milli> milliseconds;
typedef duration<long, micro> microseconds;
typedef duration<long, nano> nanoseconds;
template <class To, class From> To duration_cast(From);

struct steady_clock {
    struct time_point {
        long ticks;
        nanoseconds operator-(time_point) const;
    };
    static time_point now();
};
typedef steady_clock high_resolution_clock, system_clock;
} // namespace chrono
} // namespace std
