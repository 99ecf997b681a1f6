// GL_EXT_integer_dot_product, which older releases of glslang lack. Its functions are written out
// in GLSL, for vectors of 32 bits and for bytes packed in a word.
#include "frontend/shader/glsl/dialect.h"
#include "frontend/shader/spirv/translate.h"

#include <string.h>

#define OWN(name) RENAMED_PREFIX name

// A sum that has overflowed has the sign that neither of its terms has.
static const char definitions[] = "#define dotEXT " OWN(
    "dotEXT") "\n"
              "#define dotAccSatEXT " OWN(
                  "dotAccSatEXT") "\n"
                                  "#define dotPacked4x8EXT " OWN(
                                      "dotPacked4x8EXT") "\n"
                                                         "#define dotPacked4x8AccSatEXT " OWN(
                                                             "dotPacked4x8AccSatEXT") "\n"
                                                                                      "uint " OWN(
                                                                                          "add") "("
                                                                                                 "u"
                                                                                                 "i"
                                                                                                 "n"
                                                                                                 "t"
                                                                                                 " "
                                                                                                 "a"
                                                                                                 ","
                                                                                                 " "
                                                                                                 "u"
                                                                                                 "i"
                                                                                                 "n"
                                                                                                 "t"
                                                                                                 " "
                                                                                                 "b"
                                                                                                 ")"
                                                                                                 " "
                                                                                                 "{"
                                                                                                 " "
                                                                                                 "r"
                                                                                                 "e"
                                                                                                 "t"
                                                                                                 "u"
                                                                                                 "r"
                                                                                                 "n"
                                                                                                 " "
                                                                                                 "a"
                                                                                                 " "
                                                                                                 "+"
                                                                                                 " "
                                                                                                 "m"
                                                                                                 "i"
                                                                                                 "n"
                                                                                                 "("
                                                                                                 "b"
                                                                                                 ","
                                                                                                 " "
                                                                                                 "~"
                                                                                                 "a"
                                                                                                 ")"
                                                                                                 ";"
                                                                                                 " "
                                                                                                 "}"
                                                                                                 "\n"
                                                                                                 "i"
                                                                                                 "n"
                                                                                                 "t"
                                                                                                 " " OWN(
                                                                                                     "add") "(int a, int b) {"
                                                                                                            " int s = a + b; return ((s ^ a) & (s ^ b)) < 0 ? a >> 31 ^ 0x7FFFFFFF : s; }\n"
                                                                                                            "uvec4 " OWN(
                                                                                                                "bytes") "(uint a) { return uvec4(a) >> uvec4(0, 8, 16, 24) & 255u; }\n"
                                                                                                                         "ivec4 " OWN(
                                                                                                                             "bytes") "(int a) { return ivec4(a) << ivec4(24, 16, 8, 0) >> 24; }\n"
                                                                                                                                      "#define " OWN(
                                                                                                                                          "DOT") "(R, A, B, sum)"
                                                                                                                                                 " R dotEXT(A a, B b) { return sum; }"
                                                                                                                                                 " R dotAccSatEXT(A a, B b, R c) { return " OWN("add") "(dotEXT(a, b), c); }\n"
                                                                                                                                                                                                       "#define " OWN("TERM") "(R, c) R(a.c) * R(b.c)\n"
                                                                                                                                                                                                                              "#define " OWN("DOTS") "(R, A, B, A2, B2, A3, B3, A4, B4) " OWN("DOT") "(R, A2, B2, " OWN("TERM") "(R, x) + " OWN("TERM") "(R, y)) " OWN("DOT") "(R, A3, B3, dotEXT(a.xy, b.xy) + " OWN("TERM") "(R, z)) " OWN("DOT") "(R, A4, B4, dotEXT(a.xyz, b.xyz) + " OWN("TERM") "(R, w))"
                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                      " R dotPacked4x8EXT(A a, B b) { return dotEXT(" OWN("bytes") "(a), " OWN(
                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                          "bytes") "(b)); }"
                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                   " R dotPacked4x8AccSatEXT(A a, B b, R c) { return " OWN(
                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                                       "add") "(dotPacked4x8EXT(a, b), c); }\n" OWN("DOTS") "(uint, uint, uint, uvec2, uvec2, uvec3, uvec3, uvec4, uvec4)\n" OWN("DOTS") "(int, int, int, ivec2, ivec2, ivec3, ivec3, ivec4, ivec4)\n" OWN("DOTS") "(int, int, uint, ivec2, uvec2, ivec3, uvec3, ivec4, uvec4)\n" OWN("DOTS") "(int, uint, int, uvec2, ivec2, uvec3, ivec3, uvec4, ivec4)\n";

const char *glsl_integer_dots(Tokens *main) {
    for (int i = 0; i < main->directives.count; i++) {
        char *line = main->source + main->directives.items[i];
        size_t length = strcspn(line, "\n/");
        static const char extension[] = "GL_EXT_integer_dot_product";
        if (glsl_directive_operands(main, i, "extension") &&
            memmem(line, length, extension, strlen(extension))) {
            memset(line, ' ', length);
            return definitions;
        }
    }
    return "";
}
