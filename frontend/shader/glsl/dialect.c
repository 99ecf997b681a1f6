#include "frontend/shader/glsl/dialect.h"

#include "frontend/shader/spirv/translate.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

enum { OLDEST_VERSION = 110, FIRST_WITH_TEXTURE = 130, FIRST_MODERN = 420, FIRST_MODERN_ES = 310 };

typedef enum { IN_VERTEX = 1 << STAGE_VERTEX, IN_PIXEL = 1 << STAGE_PIXEL, IN_ALL = -1 } Stages;

// The variables of the fixed-function pipeline become the shader's own.
static const struct {
    const char *name;
    Stages stages;
    const char *type, *length;
} variables[] = {
    {"gl_FragColor", IN_PIXEL, "out vec4", ""},
    {"gl_FragData", IN_PIXEL, "out vec4", "[8]"},
    {"gl_Color", IN_VERTEX | IN_PIXEL, "in vec4", ""},
    {"gl_SecondaryColor", IN_VERTEX | IN_PIXEL, "in vec4", ""},
    {"gl_TexCoord", IN_PIXEL, "in vec4", "[8]"},
    {"gl_FogFragCoord", IN_PIXEL, "in float", ""},
    {"gl_Vertex", IN_VERTEX, "in vec4", ""},
    {"gl_Normal", IN_VERTEX, "in vec3", ""},
    {"gl_FogCoord", IN_VERTEX, "in float", ""},
    {"gl_MultiTexCoord0", IN_VERTEX, "in vec4", ""},
    {"gl_MultiTexCoord1", IN_VERTEX, "in vec4", ""},
    {"gl_MultiTexCoord2", IN_VERTEX, "in vec4", ""},
    {"gl_MultiTexCoord3", IN_VERTEX, "in vec4", ""},
    {"gl_MultiTexCoord4", IN_VERTEX, "in vec4", ""},
    {"gl_MultiTexCoord5", IN_VERTEX, "in vec4", ""},
    {"gl_MultiTexCoord6", IN_VERTEX, "in vec4", ""},
    {"gl_MultiTexCoord7", IN_VERTEX, "in vec4", ""},
    {"gl_FrontColor", IN_VERTEX, "out vec4", ""},
    {"gl_BackColor", IN_VERTEX, "out vec4", ""},
    {"gl_FrontSecondaryColor", IN_VERTEX, "out vec4", ""},
    {"gl_BackSecondaryColor", IN_VERTEX, "out vec4", ""},
    {"gl_ClipVertex", IN_VERTEX, "out vec4", ""},
    {"gl_TexCoord", IN_VERTEX, "out vec4", "[8]"},
    {"gl_FogFragCoord", IN_VERTEX, "out float", ""},
    {"gl_ModelViewMatrix", IN_ALL, "uniform mat4", ""},
    {"gl_ModelViewMatrixInverse", IN_ALL, "uniform mat4", ""},
    {"gl_ModelViewMatrixTranspose", IN_ALL, "uniform mat4", ""},
    {"gl_ModelViewMatrixInverseTranspose", IN_ALL, "uniform mat4", ""},
    {"gl_ProjectionMatrix", IN_ALL, "uniform mat4", ""},
    {"gl_ProjectionMatrixInverse", IN_ALL, "uniform mat4", ""},
    {"gl_ModelViewProjectionMatrix", IN_ALL, "uniform mat4", ""},
    {"gl_ModelViewProjectionMatrixInverse", IN_ALL, "uniform mat4", ""},
    {"gl_TextureMatrix", IN_ALL, "uniform mat4", "[8]"},
    {"gl_NormalMatrix", IN_ALL, "uniform mat3", ""},
    {"gl_ClipPlane", IN_ALL, "uniform vec4", "[8]"},
    {"gl_DepthRange", IN_ALL, "uniform struct DepthRange_ { float near, far, diff; }", ""},
    {"gl_Fog", IN_ALL, "uniform struct Fog_ { vec4 color; float density, start, end, scale; }", ""},
    {"gl_LightModel", IN_ALL, "uniform struct LightModel_ { vec4 ambient; }", ""},
    {"gl_FrontLightModelProduct", IN_ALL, "uniform struct Scene_ { vec4 sceneColor; }", ""},
    {"gl_FrontLightProduct", IN_ALL, "uniform struct Product_ { vec4 ambient, diffuse, specular; }",
     "[8]"},
    {"gl_FrontMaterial", IN_ALL,
     "uniform struct Material_ { vec4 emission, ambient, diffuse, specular; float shininess; }",
     ""},
    {"gl_LightSource", IN_ALL,
     "uniform struct Light_ { vec4 ambient, diffuse, specular, position, halfVector;"
     " vec3 spotDirection; float spotExponent, spotCutoff, spotCosCutoff, constantAttenuation,"
     " linearAttenuation, quadraticAttenuation; }",
     "[8]"},
};

static const struct {
    const char *old_names, *name;
} functions[] = {
    {"texture1D texture2D texture3D textureCube texture2DRect texture2DArray shadow2DEXT",
     "texture"},
    {"texture1DProj texture2DProj texture3DProj texture2DRectProj shadow2DProjEXT", "textureProj"},
    {"texture1DLod texture2DLod texture3DLod textureCubeLod texture2DArrayLod texture2DLodEXT "
     "textureCubeLodEXT",
     "textureLod"},
    {"texture1DProjLod texture2DProjLod texture3DProjLod texture2DProjLodEXT", "textureProjLod"},
    {"texture2DGrad texture2DGradARB texture2DGradEXT textureCubeGradARB textureCubeGradEXT",
     "textureGrad"},
    {"texture2DOffset", "textureOffset"},
    {"texture2DLodOffset", "textureLodOffset"},
    {"texelFetch1D texelFetch2D texelFetch3D", "texelFetch"},
    {"textureSize2D", "textureSize"},
    {"shadow1D shadow2D shadow2DRect", RENAMED_PREFIX "shadow"},
    {"shadow1DProj shadow2DProj shadow2DRectProj", RENAMED_PREFIX "shadowProj"},
};

// Names that a shader was free to use before the version that took them.
static const struct {
    int version;
    const char *names;
} taken_names[] = {
    {FIRST_WITH_TEXTURE, "texture textureSize textureLod textureOffset smooth layout filter common "
                         "active partition superp"},
    {400, "sample patch precise subroutine resource"},
    {FIRST_MODERN, "coherent restrict readonly writeonly"},
};

char *glsl_directive_operands(const Tokens *tokens, int index, const char *name) {
    char *at = tokens->source + tokens->directives.items[index] + 1;
    at += strspn(at, " \t");
    return starts_with(at, name) ? at + strlen(name) : NULL;
}

Stage glsl_pragma_stage(const Tokens *tokens, int directive) {
    const char *words = glsl_directive_operands(tokens, directive, "pragma stage");
    words = words ? words + strspn(words, " \t") : "";
    return starts_with(words, "vertex")     ? STAGE_VERTEX
           : starts_with(words, "fragment") ? STAGE_PIXEL
                                            : STAGE_UNKNOWN;
}

static bool is_fixed_function(const char *word) {
    for (int i = 0; i < COUNT_OF(variables) && starts_with(word, "gl_"); i++)
        if (strcmp(word, variables[i].name) == 0)
            return true;
    return false;
}

bool glsl_is_shadertoy(const Tokens *main) {
    return tokens_define_function(main, "mainImage") && !tokens_define_function(main, "main");
}

static bool has_vulkan_words(const Tokens *tokens) {
    for (int i = 0; (i = tokens_find(tokens, i, "layout")) >= 0; i++)
        for (int j = i + 2; j < tokens_next(tokens, i + 1); j++)
            if (tokens_is(tokens, j, "set push_constant input_attachment_index"))
                return true;
    return tokens_have(tokens, "gl_VertexIndex gl_InstanceIndex");
}

// Without #version, the host program puts one in front, and the text shows which kind.
static int unstated_version(const Tokens *tokens) {
    if (tokens_have(tokens, "local_size_x binding"))
        return 460;
    return tokens_have(tokens, "gl_FragColor gl_FragData varying attribute") ? OLDEST_VERSION : 330;
}

GlslDialect glsl_dialect(const Tokens *tokens) {
    GlslDialect dialect = {.version = unstated_version(tokens)};
    for (int i = 0; i < tokens->directives.count; i++) {
        char *operands = glsl_directive_operands(tokens, i, "version");
        if (!operands)
            continue;
        dialect.version = (int)strtol(operands, &operands, 10);
        dialect.is_es =
            dialect.version == 100 || starts_with(operands + strspn(operands, " "), "es");
        break;
    }
    dialect.is_for_vulkan = has_vulkan_words(tokens);
    if (dialect.is_for_vulkan)
        return dialect;
    dialect.is_rewritten = dialect.version < (dialect.is_es ? FIRST_MODERN_ES : FIRST_MODERN) ||
                           glsl_is_shadertoy(tokens);
    for (int i = 0; i < tokens->list.count; i++)
        dialect.is_rewritten |=
            is_fixed_function(tokens->list.items[i].text) ||
            (tokens_is(tokens, i, "texture2D") && tokens_is(tokens, i + 1, "("));
    return dialect;
}

// The newest version takes its place, in which the old extensions are core or unknown.
static void drop_version(Tokens *tokens) {
    for (int i = 0; i < tokens->directives.count; i++) {
        char *line = tokens->source + tokens->directives.items[i];
        size_t length = strcspn(line, "\n/");
        char *behaviour = memmem(line, length, "require", strlen("require"));
        if (glsl_directive_operands(tokens, i, "extension") && behaviour)
            memcpy(behaviour, (const char[]){'e', 'n', 'a', 'b', 'l', 'e', ' '}, strlen("require"));
        if (glsl_directive_operands(tokens, i, "version"))
            memset(line, ' ', length);
    }
}

static bool is_taken(const Tokens *tokens, int index, GlslDialect dialect) {
    bool is_called = tokens_is(tokens, index + 1, "(");
    for (int i = 0; i < COUNT_OF(taken_names); i++)
        if (dialect.version < taken_names[i].version &&
            tokens_is(tokens, index, taken_names[i].names) &&
            !tokens_at(tokens, index + 1)->is_word &&
            (!is_called || tokens_define_function(tokens, tokens_at(tokens, index)->text)))
            return true;
    return dialect.version < FIRST_MODERN && tokens_is(tokens, index, "buffer shared") &&
           tokens_is(tokens, index + 1, "; , = . [ )") && !tokens_is(tokens, index - 2, "layout");
}

static const char *modern_word(const Tokens *tokens, int index, GlslDialect dialect, Stage stage) {
    const char *word = tokens_at(tokens, index)->text;
    if (tokens_is(tokens, index, "attribute varying"))
        return stage == STAGE_VERTEX && word[0] == 'v' ? "out" : "in";
    if (strcmp(word, "__VERSION__") == 0)
        return arena_printf(tokens->arena, "%d", dialect.version);
    if (strcmp(word, "gl_FragDepthEXT") == 0)
        return "gl_FragDepth";
    if (strcmp(word, "samplerExternalOES") == 0)
        return "sampler2D";
    if (is_fixed_function(word) || strcmp(word, "GL_ES") == 0 || is_taken(tokens, index, dialect))
        return arena_printf(tokens->arena, RENAMED_PREFIX "%s", word);
    for (int i = 0; i < COUNT_OF(functions); i++)
        if (tokens_is(tokens, index, functions[i].old_names) &&
            !tokens_is(tokens, index - 1, "uniform"))
            return functions[i].name;
    return word;
}

// Old shaders define their own inverse() or round(), which are built in now.
static void rename_own_builtins(Tokens *tokens) {
    static const char *const names[] = {"inverse", "transpose", "determinant", "round", "trunc",
                                        "tanh",    "sinh",      "cosh",        "isnan", "isinf",
                                        "fma",     "frexp",     "ldexp",       "modf"};
    for (int n = 0; n < COUNT_OF(names); n++) {
        if (!tokens_define_function(tokens, names[n]))
            continue;
        for (int i = 0; (i = tokens_find(tokens, i, names[n])) >= 0; i++)
            tokens_replace(tokens, i, RENAMED_PREFIX "%s", names[n]);
    }
}

static void modernise(Tokens *tokens, GlslDialect dialect, Stage stage) {
    drop_version(tokens);
    const char **words = ARENA_ARRAY(tokens->arena, const char *, tokens->list.count);
    for (int i = 0; i < tokens->list.count; i++)
        words[i] = tokens->list.items[i].is_word ? modern_word(tokens, i, dialect, stage)
                                                 : tokens->list.items[i].text;
    for (int i = 0; i < tokens->list.count; i++)
        tokens->list.items[i].text = words[i];
    if (dialect.version <= FIRST_WITH_TEXTURE)
        rename_own_builtins(tokens);
}

// libretro's files have what both stages share, and then each stage after a `#pragma stage`.
static void keep_own_stage(Tokens *tokens, Stage stage) {
    bool is_kept = true;
    for (int directive = 0, token = 0, at = 0; directive <= tokens->directives.count; directive++) {
        bool is_last = directive == tokens->directives.count;
        int end = is_last ? (int)strlen(tokens->source) : tokens->directives.items[directive];
        Stage next = is_last ? stage : glsl_pragma_stage(tokens, directive);
        if (!next)
            continue;
        for (; at < end; at++)
            if (!is_kept && tokens->source[at] != '\n')
                tokens->source[at] = ' ';
        for (; token < tokens->list.count && tokens_at(tokens, token)->start < end; token++)
            if (!is_kept)
                tokens_erase(tokens, token, token);
        is_kept = next == stage;
    }
}

const char *glsl_rewrite(Tokens *tokens, GlslDialect dialect, Stage stage) {
    keep_own_stage(tokens, stage);
    if (dialect.is_rewritten)
        modernise(tokens, dialect, stage);
    glsl_order_arguments(tokens);
    return tokens_render(tokens);
}

static bool declares(const Tokens *tokens, const char *name) {
    for (int i = 0; (i = tokens_find(tokens, i, name)) >= 0; i++)
        if (tokens_is(tokens, i - 1,
                      "define int float vec2 vec3 vec4 sampler2D sampler3D samplerCube"))
            return true;
    return false;
}

// What the site supplies, less what a copy of the shader has been given by hand.
static void append_shadertoy(const Tokens *main, Text *text) {
    static const struct {
        const char *type, *name, *length;
    } uniforms[] = {{"vec3", "iResolution", ""},
                    {"vec3", "iChannelResolution", "[4]"},
                    {"vec4", "iMouse", ""},
                    {"vec4", "iDate", ""},
                    {"float", "iTime", ""},
                    {"float", "iGlobalTime", ""},
                    {"float", "iTimeDelta", ""},
                    {"float", "iFrameRate", ""},
                    {"float", "iChannelTime", "[4]"},
                    {"float", "iSampleRate", ""},
                    {"int", "iFrame", ""},
                    {"sampler2D", "iChannel0", ""},
                    {"sampler2D", "iChannel1", ""},
                    {"sampler2D", "iChannel2", ""},
                    {"sampler2D", "iChannel3", ""}};
    for (int i = 0; i < COUNT_OF(uniforms); i++)
        if (!declares(main, uniforms[i].name))
            text_printf(text, "uniform %s %s%s;\n", uniforms[i].type, uniforms[i].name,
                        uniforms[i].length);
    text_append(text, "out vec4 " RENAMED_PREFIX "fragColor;\n"
                      "void mainImage(out vec4 colour, in vec2 place);\n"
                      "void main() { mainImage(" RENAMED_PREFIX "fragColor, gl_FragCoord.xy); }\n");
}

const char *glsl_preamble(const Tokens *main, GlslDialect dialect, Stage stage) {
    Text text = {.arena = main->arena};
    if (!dialect.is_rewritten)
        return "";
    if (dialect.is_es)
        text_append(&text, "#define " RENAMED_PREFIX "GL_ES 1\n");
    text_append(&text, "#define " RENAMED_PREFIX "shadow(s, p) vec4(texture(s, p))\n"
                       "#define " RENAMED_PREFIX "shadowProj(s, p) vec4(textureProj(s, p))\n"
                       "#define ftransform() (" RENAMED_PREFIX
                       "gl_ModelViewProjectionMatrix * " RENAMED_PREFIX "gl_Vertex)\n");
    for (int i = 0; i < COUNT_OF(variables); i++)
        if (variables[i].stages & 1 << stage)
            text_printf(&text, "%s " RENAMED_PREFIX "%s%s;\n", variables[i].type, variables[i].name,
                        variables[i].length);
    if (glsl_is_shadertoy(main))
        append_shadertoy(main, &text);
    return text_string(&text);
}
