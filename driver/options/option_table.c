#include "driver/options/option_table.h"

#include "driver/options/option_values.h"

#include <limits.h>

static const CommandInfo COMMANDS[COMMAND_COUNT] = {
    [COMMAND_ANALYZE] =
        {"", "FILE...", "analyse kernels and shaders (a folder stands for those in it; - is stdin)",
         "kanalyze hsv.cl --arch vliw5,gcn\n"
         "kanalyze hsv.cl --gpu hd5870 --explain --annotate\n"
         "kanalyze matmul.cl -DTILE=16 --global 1024,1024 --local TILE,TILE --arg size=1024\n"
         "kanalyze blur.hlsl --gpu rx6800xt --global 1920,1080\n"
         "kanalyze kernels/ -o report.html\n"
         "kanalyze kernels/ --baseline main.json --tolerance 5",
         1, INT_MAX, command_analyze},
    [COMMAND_CHECK] = {"check", "FILE...", "print the findings only, in a compiler's format",
                       "kanalyze check kernels/ --fail-on warning\n"
                       "kanalyze check kernels/ -o findings.sarif",
                       1, INT_MAX, command_check},
    [COMMAND_EMULATE] =
        {"emulate", "FILE", "run the packed VLIW program in the emulator",
         "kanalyze emulate square.cl --global 4 --arg in=1,2,3,4 --arg out=zeros:16\n"
         "kanalyze emulate square.cl --global 256 --arg in=@in.bin --arg out=zeros:1024 --save "
         "out=out.bin",
         1, 1, command_emulate},
    [COMMAND_PACK] = {"pack", "FILE... | -e EXPRESSION",
                      "show how each VLIW bundle was filled, and why",
                      "kanalyze pack hsv.cl\n"
                      "kanalyze pack -e 'a*b + sin(c)/d' --arch vliw5,vliw4\n"
                      "kanalyze pack -e 'a + b + c + d' --as-written --steps\n"
                      "kanalyze pack homework/*.isa --same-as 'a*b + c*d'",
                      0, INT_MAX, command_pack},
    [COMMAND_LESSON] = {"lesson", "-o FILE", "write the packing lesson, as a page for a browser",
                        "kanalyze lesson -o lesson.html", 0, 0, command_lesson},
    [COMMAND_SWEEP] =
        {"sweep", "FILE --vary N=1,2,4", "rank every combination of macros and group sizes",
         "kanalyze sweep hsv.cl --vary local=64,128,16x16\n"
         "kanalyze sweep matmul.cl --vary TILE=4,8,16 --global 1024,1024 --local TILE,TILE",
         1, INT_MAX, command_sweep},
    [COMMAND_DIFF] = {"diff", "OLD NEW", "compare two sources, JSON reports or folders of them",
                      "kanalyze diff before.cl after.cl --gpu hd5870,hd7970\n"
                      "kanalyze diff main.json branch.json",
                      2, 2, command_diff},
    [COMMAND_PROFILE] = {"profile", "-- PROGRAM [ARGUMENT...]",
                         "run an OpenCL program as if on a card, and report each launch",
                         "kanalyze profile --gpu hd7970 -- ./program --size 4096\n"
                         "kanalyze profile -o profile.html -- python3 script.py\n"
                         "kanalyze profile --no-execute -- clpeak --use-event-timer",
                         1, INT_MAX, command_profile},
    [COMMAND_GPUS] = {"gpus", "", "list the GPUs",
                      "kanalyze gpus\n"
                      "kanalyze gpus --format csv",
                      0, 0, command_gpus},
    [COMMAND_LSP] = {"lsp", "", "serve an editor, on stdin and stdout",
                     "kanalyze lsp --gpu rx6800xt", 0, 0, command_lsp},
};

enum {
    ANALYZE = 1 << COMMAND_ANALYZE,
    CHECK = 1 << COMMAND_CHECK,
    EMULATE = 1 << COMMAND_EMULATE,
    PACK = 1 << COMMAND_PACK,
    LESSON = 1 << COMMAND_LESSON,
    SWEEP = 1 << COMMAND_SWEEP,
    DIFF = 1 << COMMAND_DIFF,
    PROFILE = 1 << COMMAND_PROFILE,
    GPUS = 1 << COMMAND_GPUS,
    LSP = 1 << COMMAND_LSP,
    ALL = (1 << COMMAND_COUNT) - 1,
    CHOOSING = ALL & ~LESSON,
    COMPILING = CHOOSING & ~GPUS & ~PROFILE, // the files that the command line names
    ESTIMATING = COMPILING & ~EMULATE,
    WRITING = CHOOSING & ~LSP,
    JUDGING = ANALYZE | CHECK,
};

#define IN(setter, member) .set = (setter), .offset = offsetof(Options, member)
#define FLAG(member) IN(option_set_flag, member)
#define STRING(member) IN(option_set_string, member)
#define RANGE(low, high) .least = (low), .most = (high)

static const char TARGETS[] = "GPUs", SOURCE[] = "Source", LAUNCH[] = "Launch",
                  GRAPHICS[] = "Graphics", OUTPUT[] = "Output", CHECKS[] = "Rules and checks",
                  OWN[] = "For this command", RUNNING[] = "Running";

static const OptionInfo OPTIONS[] = {
    {TARGETS, "--arch", NULL, "LIST",
     "typical cards of vliw5, vliw4, gcn, rdna, cdna, or all (default: vliw5,vliw4,gcn)", CHOOSING,
     .set = option_add_archs},
    {TARGETS, "--gpu", NULL, "LIST",
     "cards, such as hd5870, 7970, Cypress or gfx1030, or all; see 'kanalyze gpus'", CHOOSING,
     .set = option_add_gpus},
    {TARGETS, "--clock", NULL, "MHZ", "the core clock, instead of the card's own",
     ESTIMATING | PROFILE, IN(option_set_number, clock_mhz), RANGE(1, 1e5)},
    {TARGETS, "--wave", NULL, "32|64", "the wavefront size on RDNA", ESTIMATING | PROFILE,
     .set = option_set_wave},

    {SOURCE, "--kernel", "-k", "NAME", "one kernel or entry point (default: all)", COMPILING,
     STRING(source.kernel)},
    {SOURCE, "-x", NULL, "opencl|hlsl|glsl|spirv|host|isa|hip",
     "the language, where the extension and the text don't tell", COMPILING,
     .set = option_set_language},
    {SOURCE, "--stage", NULL, "compute|pixel|vertex", "a shader's stage, likewise", COMPILING,
     .set = option_set_stage},
    {SOURCE, "-D", NULL, "NAME[=VALUE]", "define a macro", COMPILING,
     .set = option_add_build_option},
    {SOURCE, "-U", NULL, "NAME", "undefine a macro", COMPILING, .set = option_add_build_option},
    {SOURCE, "-I", NULL, "FOLDER", "look for included files there too", COMPILING,
     .set = option_add_build_option},
    {SOURCE, "-include", NULL, "FILE", "include a file first", COMPILING,
     .set = option_add_build_option},
    {SOURCE, "-cl-*", NULL, NULL, "any option of clBuildProgram, such as -cl-fast-relaxed-math",
     COMPILING, .set = NULL},
    {SOURCE, "-E", NULL, "NAME", "the same as -k, as DXC spells it", COMPILING,
     STRING(source.kernel)},
    {SOURCE, "-T", NULL, "PROFILE",
     "HLSL's stage and shader model, such as cs_6_6. DXC's other options work too: -HV, -Zpr, "
     "-Zpc, -enable-16bit-types and so on",
     COMPILING, .set = NULL},
    {SOURCE, "--spec", NULL, "ID=VALUE", "a specialisation constant, by number or name", COMPILING,
     IN(option_add_string, source.specialisations)},
    {SOURCE, "--as-written", NULL, NULL, "pack the arithmetic without shortening its chains",
     COMPILING, FLAG(compile.as_written)},
    {SOURCE, "--repack", NULL, NULL, "schedule the operations of an .isa listing afresh", COMPILING,
     FLAG(compile.repack)},

    {LAUNCH, "--global", NULL, "N[,N,N]",
     "the threads of the launch, or a pixel shader's target; a size may be arithmetic on macros, "
     "such as 4096/TILE",
     COMPILING, STRING(global)},
    {LAUNCH, "--local", NULL, "N[,N,N]", "the threads of a group", COMPILING, STRING(local)},
    {LAUNCH, "--arg", NULL, "NAME=VALUE",
     "an argument, a uniform or a member such as p.w. A buffer is 1,2,3 or @FILE or "
     "random:LOW..HIGH; local:BYTES sizes a __local pointer",
     COMPILING, IN(option_add_named_value, launch.arguments)},
    {LAUNCH, "--trips", NULL, "[FILE:]LINE=N", "how often a loop that depends on data goes round",
     ESTIMATING, IN(option_add_line_value, launch.trips), RANGE(0, 1e18)},
    {LAUNCH, "--taken", NULL, "[FILE:]LINE=SHARE",
     "the share of threads, 0 to 1, that take a branch that depends on data", ESTIMATING,
     IN(option_add_line_value, launch.taken), RANGE(0, 1)},
    {LAUNCH, "--launch-cost", NULL, "SECONDS", "what starting a kernel costs on your system",
     ESTIMATING | PROFILE, .set = option_set_launch_cost, RANGE(0, 1e3)},
    {LAUNCH, "--transfer-rate", NULL, "GBPS",
     "how fast your system copies to and from the card, in GB/s", ESTIMATING | PROFILE,
     IN(option_set_number, launch.transfer_gbps), RANGE(1e-3, 1e6)},

    {GRAPHICS, "--filter", NULL, "bilinear|trilinear|aniso",
     "how textures are filtered (default: bilinear)", ESTIMATING, .set = option_set_filter},
    {GRAPHICS, "--texel", NULL, "NAME=FORMAT",
     "a texture's format, such as rgba16f (default: 32 bits a texel)", COMPILING,
     IN(option_add_named_value, launch.texels)},
    {GRAPHICS, "--quad-efficiency", NULL, "SHARE",
     "the share of each 2x2 quad that triangles cover (default: 1)", ESTIMATING,
     IN(option_set_number, launch.quad_efficiency), RANGE(0.01, 1)},

    {OUTPUT, "--explain", NULL, NULL, "add every figure, with its meaning and its arithmetic",
     ANALYZE, FLAG(report.explain)},
    {OUTPUT, "--isa", NULL, NULL, "add the listing", ANALYZE | SWEEP | PACK | PROFILE,
     FLAG(report.listing)},
    {OUTPUT, "--annotate", NULL, NULL, "add source and listing, with each line's share of the time",
     ANALYZE, FLAG(report.annotate)},
    {OUTPUT, "--timeline", NULL, NULL,
     "add what each wavefront of one compute unit does, clock by clock", ANALYZE, FLAG(timeline)},
    {OUTPUT, "--emit", NULL, "llvm|ops",
     "print the optimised IR, or the selected operations before packing", ANALYZE,
     .set = option_set_emit},
    {OUTPUT, "--format", NULL, "text|json|csv|sarif|html|isa|markdown|rcprof",
     "the report's format (default: what -o's extension says, else text)", WRITING,
     .set = option_set_format},
    {OUTPUT, "--output", "-o", "FILE", "write the report there, whole or not at all",
     WRITING | LESSON, STRING(output)},
    {OUTPUT, "--depfile", NULL, "FILE",
     "write the files that were read, as a rule for make or Ninja", JUDGING | SWEEP,
     STRING(depfile)},

    {CHECKS, "--config", NULL, "FILE", "the project's settings (default: the nearest kanalyze.lua)",
     CHOOSING, STRING(config)},
    {CHECKS, "--no-config", NULL, NULL, "read no settings", CHOOSING, FLAG(no_config)},
    {CHECKS, "--rules", NULL, "FILE", "more rules, in Lua", JUDGING | LSP | PROFILE,
     IN(option_add_string, rule_files)},
    {CHECKS, "--fail-on", NULL, "note|warning|error",
     "the findings that give status 1 (default: error)", JUDGING | PROFILE,
     .set = option_set_fail_on},
    {CHECKS, "--baseline", NULL, "REPORT",
     "fail on a regression against a JSON report, or a folder of them", JUDGING | PROFILE,
     STRING(baseline)},
    {CHECKS, "--tolerance", NULL, "PERCENT",
     "the slowdown that is no regression yet (default: 2); with it, diff fails on one too",
     JUDGING | DIFF | PROFILE, .set = option_set_tolerance, RANGE(0, 1e9)},

    {RUNNING, "--jobs", "-j", "N", "workers (default: the cores)", COMPILING,
     IN(option_set_int, workers), RANGE(1, 512)},
    {RUNNING, "--timeout", NULL, "SECONDS", "the time limit for one file (default: 120)",
     COMPILING | PROFILE, IN(option_set_number, timeout_seconds), RANGE(1e-3, 1e9)},
    {RUNNING, "--memory-limit", NULL, "MIB", "the memory limit for one worker (default: 2048)",
     COMPILING | PROFILE, IN(option_set_int, memory_mib), RANGE(1, 1e7)},
    {RUNNING, "--help", "-h", NULL, "print this; 'kanalyze COMMAND --help' does so for a command",
     ALL, FLAG(help)},
    {RUNNING, "--version", NULL, NULL, "print the versions of kanalyze and of its compilers", ALL,
     FLAG(version)},

    {OWN, "--vary", NULL, "NAME=LIST",
     "a macro's values to try, or with the name local or global, sizes such as 64,16x16", SWEEP,
     IN(option_add_variation, variations)},
    {OWN, "--where", NULL, "EXPRESSION",
     "only the combinations for which this holds, such as 'TILE % WIDTH == 0'", SWEEP,
     IN(option_add_string, conditions)},
    {OWN, "--patch", NULL, NULL, "print the findings' fixes as a unified diff, for patch -p1",
     CHECK, FLAG(patch)},
    {OWN, "--expression", "-e", "EXPRESSION", "pack a bare expression instead of a file", PACK,
     STRING(expression)},
    {OWN, "--same-as", NULL, "EXPRESSION", "fail unless the listing computes this", PACK,
     STRING(same_as)},
    {OWN, "--steps", NULL, NULL, "go bundle by bundle, with what was ready and what was chosen",
     PACK, FLAG(steps)},
    {OWN, "--bare", NULL, NULL,
     "take value arguments from registers and leave stored values there, as -e does", PACK,
     FLAG(compile.bare)},
    {OWN, "--save", NULL, "NAME=FILE", "write a buffer's final bytes to a file", EMULATE,
     IN(option_add_named_value, saves)},
    {OWN, "--global-offset", NULL, "N[,N,N]", "the first thread's global id", EMULATE,
     STRING(global_offset)},
    {OWN, "--max-steps", NULL, "N", "take a run for endless after this many steps", EMULATE,
     IN(option_set_int64, max_steps), RANGE(1, 1e18)},
    {OWN, "--no-execute", NULL, NULL,
     "don't run the kernels on the CPU; what they would have written is unknown", PROFILE,
     FLAG(no_execute)},
    {OWN, "--save-settings", NULL, "FILE",
     "write the kernels' macros, launches and arguments as settings", PROFILE,
     STRING(saved_settings)},
    {OWN, "--measured", NULL, "FILE", "set the rows of a real profiler's CSV beside ours", PROFILE,
     STRING(measured)},
    {OWN, "--stdio", NULL, NULL, "accepted because editors pass it", LSP, FLAG(stdio)},
};

const CommandInfo *command_at(CommandId id) {
    return &COMMANDS[id];
}

int option_count(void) {
    return COUNT_OF(OPTIONS);
}

const OptionInfo *option_at(int index) {
    return &OPTIONS[index];
}

const char *option_synopsis(Arena *arena, const OptionInfo *option) {
    return arena_printf(arena, "%s%s%s%s%s", option->short_name ? option->short_name : "",
                        option->short_name ? ", " : "", option->name, option->value ? " " : "",
                        option->value ? option->value : "");
}
