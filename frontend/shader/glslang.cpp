#include "frontend/shader/glslang.h"

#include <cstring>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <glslang/build_info.h>

#if GLSLANG_VERSION_MAJOR == 12
// GlslangToSpv refers to these, though our options ask for none of them. Defining them keeps
// SPIRV-Tools out of the program, and with it megabytes of tables that are built at every start.
namespace glslang {
void SpirvToolsTransform(const TIntermediate &, std::vector<unsigned> &, spv::SpvBuildLogger *,
                         const SpvOptions *) {}
void SpirvToolsValidate(const TIntermediate &, std::vector<unsigned> &, spv::SpvBuildLogger *,
                        bool) {}
void SpirvToolsStripDebugInfo(const TIntermediate &, std::vector<unsigned> &,
                              spv::SpvBuildLogger *) {}
void SpirvToolsDisassemble(std::ostream &, const std::vector<unsigned> &) {}
} // namespace glslang
#endif

namespace {

constexpr int newest_glsl_version = 460;
constexpr int dialect_version = 100;

class Includer : public glslang::TShader::Includer {
  public:
    explicit Includer(const GlslangRequest &request) : request(request) {}

    IncludeResult *includeSystem(const char *name, const char *includer, size_t depth) override {
        SourceFile file;
        if (!request.include ||
            !request.include(request.context, name, includer, static_cast<int>(depth), &file))
            return nullptr;
        return new IncludeResult(file.path, file.text, file.length, nullptr);
    }

    void releaseInclude(IncludeResult *result) override {
        delete result;
    }

  private:
    const GlslangRequest &request;
};

EShMessages rules_for(const GlslangRequest &request) {
    int rules = EShMsgSpvRules | EShMsgDebugInfo | EShMsgSuppressWarnings;
    return static_cast<EShMessages>(request.is_for_vulkan ? rules | EShMsgVulkanRules : rules);
}

void configure(glslang::TShader &shader, const GlslangRequest &request) {
    using namespace glslang;
    EShClient client = request.is_for_vulkan ? EShClientVulkan : EShClientOpenGL;
    shader.setStringsWithLengthsAndNames(&request.text, nullptr, &request.path, 1);
    shader.setPreamble(request.preamble);
    shader.setEnvInput(EShSourceGlsl, shader.getStage(), client, dialect_version);
    shader.setEnvClient(client, request.is_for_vulkan ? EShTargetVulkan_1_1 : EShTargetOpenGL_450);
    shader.setEnvTarget(EShTargetSpv, EShTargetSpv_1_3);
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);
}

// What glslang keeps its tables under, as one number.
struct TablesKey {
    static constexpr const char *profiles[] = {"", "es", "compatibility"};
    enum { BASE = 4 };
    int version, profile;
    bool is_for_vulkan;

    ShaderTables number() const {
        return (version * BASE + profile) * BASE + is_for_vulkan;
    }
    static TablesKey of(ShaderTables number) {
        return {number / BASE / BASE, number / BASE % BASE, number % BASE != 0};
    }
    static TablesKey of(const GlslangRequest &request) {
        TablesKey key = {newest_glsl_version, 0, request.is_for_vulkan};
        const char *directive = strstr(request.text, "#version");
        char *rest = nullptr;
        long version = directive ? strtol(directive + strlen("#version"), &rest, 10) : 0;
        if (version <= 0 || version > newest_glsl_version)
            return key;
        key.version = static_cast<int>(version);
        for (int i = 1; i < COUNT_OF(profiles); i++)
            if (strncmp(rest + strspn(rest, " \t"), profiles[i], strlen(profiles[i])) == 0)
                key.profile = i;
        return key;
    }
};

GlslangResult generate(Arena *arena, const glslang::TIntermediate &tree) {
    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    spv::SpvBuildLogger logger;
    std::vector<unsigned> words;
    glslang::GlslangToSpv(tree, words, &logger, &options);
    // Where it says that functionality is missing, the code that it made is wrong.
    std::string log = logger.getAllMessages();
    if (log.find("Missing functionality") != std::string::npos)
        return {nullptr, 0, arena_printf(arena, "ERROR: glslang: %s", log.c_str()), 0};
    size_t bytes = words.size() * sizeof words[0];
    return {arena_copy(arena, words.data(), bytes), bytes, "", 0};
}

} // namespace

GlslangResult glslang_compile(Arena *arena, const GlslangRequest *request) {
    // Its tables of built-ins are made on first use, and kept for the next entry point.
    glslang::InitializeProcess();
    EShLanguage stage = request->stage == STAGE_COMPUTE ? EShLangCompute
                        : request->stage == STAGE_PIXEL ? EShLangFragment
                                                        : EShLangVertex;
    glslang::TShader shader(stage);
    configure(shader, *request);
    Includer includer(*request);
    EShMessages rules = rules_for(*request);
    if (!shader.parse(GetDefaultResources(), newest_glsl_version, false, rules, includer))
        return {nullptr, 0, arena_strdup(arena, shader.getInfoLog()), 0};
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules))
        return {nullptr, 0, arena_strdup(arena, program.getInfoLog()), 0};
    GlslangResult result = generate(arena, *program.getIntermediate(stage));
    result.tables = TablesKey::of(*request).number();
    return result;
}

void frontend_warm_up_shaders(ShaderTables tables) {
    TablesKey key = TablesKey::of(tables);
    Arena *arena = arena_create();
    GlslangRequest request = {};
    request.is_for_vulkan = key.is_for_vulkan;
    request.stage = STAGE_VERTEX;
    request.path = request.preamble = "";
    request.text = arena_printf(arena, "#version %d %s\nvoid main() {}", key.version,
                                TablesKey::profiles[key.profile]);
    glslang_compile(arena, &request);
    arena_destroy(arena);
}
