#include "frontend/shader/glslang.h"

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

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

namespace {

constexpr int newest_glsl_version = 460;
constexpr int dialect_version = 100;
constexpr size_t max_include_depth = 200;

class Includer : public glslang::TShader::Includer {
  public:
    explicit Includer(const GlslangRequest &request) : request(request) {}

    IncludeResult *includeSystem(const char *name, const char *includer, size_t depth) override {
        SourceFile file;
        if (!request.include || depth > max_include_depth ||
            !request.include(request.context, name, includer, &file))
            return nullptr;
        return new IncludeResult(file.path, file.text, file.length, nullptr);
    }

    void releaseInclude(IncludeResult *result) override {
        delete result;
    }

  private:
    const GlslangRequest &request;
};

bool is_hlsl(const GlslangRequest &request) {
    return request.dialect == DIALECT_HLSL || request.dialect == DIALECT_DIRECT3D9;
}

EShMessages rules_for(const GlslangRequest &request) {
    int rules = EShMsgSpvRules | EShMsgDebugInfo | EShMsgSuppressWarnings;
    if (request.dialect != DIALECT_OPENGL)
        rules |= EShMsgVulkanRules;
    if (is_hlsl(request))
        rules |= EShMsgReadHlsl | EShMsgHlslOffsets;
    if (request.dialect == DIALECT_DIRECT3D9)
        rules |= EShMsgHlslDX9Compatible;
    return static_cast<EShMessages>(rules);
}

void configure(glslang::TShader &shader, const GlslangRequest &request) {
    using namespace glslang;
    bool is_opengl = request.dialect == DIALECT_OPENGL;
    EShClient client = is_opengl ? EShClientOpenGL : EShClientVulkan;
    shader.setStringsWithLengthsAndNames(&request.text, nullptr, &request.path, 1);
    shader.setPreamble(request.preamble);
    shader.setEntryPoint(request.entry);
    shader.setEnvInput(is_hlsl(request) ? EShSourceHlsl : EShSourceGlsl, shader.getStage(), client,
                       dialect_version);
    shader.setEnvClient(client, is_opengl ? EShTargetOpenGL_450 : EShTargetVulkan_1_2);
    shader.setEnvTarget(EShTargetSpv, EShTargetSpv_1_5);
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);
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
        return {nullptr, 0, arena_strdup(arena, shader.getInfoLog())};

    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules))
        return {nullptr, 0, arena_strdup(arena, program.getInfoLog())};

    glslang::SpvOptions options;
    options.generateDebugInfo = true;
    spv::SpvBuildLogger logger;
    std::vector<unsigned> words;
    glslang::GlslangToSpv(*program.getIntermediate(stage), words, &logger, &options);
    // Where it says that functionality is missing, the code that it made is wrong.
    std::string log = logger.getAllMessages();
    if (log.find("Missing functionality") != std::string::npos)
        return {nullptr, 0, arena_printf(arena, "ERROR: glslang: %s", log.c_str())};
    size_t bytes = words.size() * sizeof words[0];
    return {arena_copy(arena, words.data(), bytes), bytes, ""};
}
