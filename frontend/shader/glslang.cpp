#include "frontend/shader/glslang.h"

#include "frontend/shader/crash_guard.h"
#include "frontend/shader/hlsl/matrices.h"

#include <glslang/Include/InfoSink.h>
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
    if (request.has_16_bit_types)
        rules |= EShMsgHlslEnable16BitTypes;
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
    shader.setEnvClient(client, is_opengl ? EShTargetOpenGL_450 : EShTargetVulkan_1_1);
    shader.setEnvTarget(EShTargetSpv, EShTargetSpv_1_3);
    shader.setDxPositionW(is_hlsl(request));
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);
    // Without it, nothing converts to or from a 16-bit type.
    shader.getIntermediate()->updateNumericFeature(
        TNumericFeatures::shader_explicit_arithmetic_types, request.has_16_bit_types);
}

// glslang doesn't see that the entry point needs what a global's initial value calls in HLSL, and
// would remove it.
class InitialCalls : public glslang::TIntermTraverser {
  public:
    explicit InitialCalls(glslang::TIntermediate &tree) : tree(tree) {}

    bool visitAggregate(glslang::TVisit, glslang::TIntermAggregate *node) override {
        TInfoSink unread;
        if (node->getOp() == glslang::EOpFunctionCall)
            tree.addToCallGraph(unread, glslang::TString(tree.getEntryPointMangledName()),
                                node->getName());
        return node->getOp() != glslang::EOpFunction;
    }

  private:
    glslang::TIntermediate &tree;
};

// What glslang keeps its tables under, as the digits of one number.
struct TablesKey {
    enum { BASE = 16 };
    int version, profile, dialect;

    ShaderTables number() const {
        return (version * BASE + profile) * BASE + dialect;
    }
    static TablesKey of(ShaderTables number) {
        return {number / BASE / BASE, number / BASE % BASE, number % BASE};
    }
};

struct Compilation {
    Arena *arena;
    const GlslangRequest &request;
    glslang::TShader shader;
    GlslangResult result;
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

void compile(void *context) {
    auto &[arena, request, shader, result] = *static_cast<Compilation *>(context);
    Includer includer(request);
    EShMessages rules = rules_for(request);
    if (!shader.parse(GetDefaultResources(), newest_glsl_version, false, rules, includer)) {
        result.log = arena_strdup(arena, shader.getInfoLog());
        return;
    }
    Location comparison =
        is_hlsl(request) ? hlsl_split_matrix_operations(*shader.getIntermediate()) : Location{};
    if (comparison.line) {
        result.log = arena_printf(arena, "ERROR: %s:%d: glslang lacks comparisons of matrices",
                                  comparison.file, comparison.line);
        return;
    }
    InitialCalls initial_calls(*shader.getIntermediate());
    if (is_hlsl(request))
        shader.getIntermediate()->getTreeRoot()->traverse(&initial_calls);
    glslang::TProgram program;
    program.addShader(&shader);
    if (program.link(rules))
        result = generate(arena, *program.getIntermediate(shader.getStage()));
    else
        result.log = arena_strdup(arena, program.getInfoLog());
    const glslang::TIntermediate &tree = *shader.getIntermediate();
    result.tables =
        TablesKey{tree.getVersion(), static_cast<int>(tree.getProfile()), request.dialect}.number();
}

} // namespace

GlslangResult glslang_compile(Arena *arena, const GlslangRequest *request) {
    // Its tables of built-ins are made on first use, and kept for the next entry point.
    glslang::InitializeProcess();
    EShLanguage stage = request->stage == STAGE_COMPUTE ? EShLangCompute
                        : request->stage == STAGE_PIXEL ? EShLangFragment
                                                        : EShLangVertex;
    Compilation compilation{arena, *request, glslang::TShader(stage), {}};
    configure(compilation.shader, *request);
    // A mere typo can crash it, as in `c ? x : typo`, but only after it has logged the error.
    if (!crash_guard(compile, &compilation))
        compilation.result.log =
            arena_printf(arena,
                         "%s\nERROR: glslang crashes on this shader (one cause is sampling a "
                         "texture that a function returns); try the .spv from another compiler",
                         compilation.shader.getInfoLog());
    return compilation.result;
}

void frontend_warm_up_shaders(ShaderTables tables) {
    TablesKey key = TablesKey::of(tables);
    Arena *arena = arena_create();
    GlslangRequest request = {};
    request.dialect = static_cast<Dialect>(key.dialect);
    request.stage = STAGE_VERTEX;
    request.path = request.preamble = "";
    request.entry = "main";
    const char *profile = key.profile == EEsProfile              ? "es"
                          : key.profile == ECompatibilityProfile ? "compatibility"
                                                                 : "";
    request.text = is_hlsl(request) ? "void main() {}"
                                    : arena_printf(arena, "#version %d %s\nvoid main() {}",
                                                   key.version, profile);
    glslang_compile(arena, &request);
    arena_destroy(arena);
}
