// What the layer and `kanalyze profile` say to each other. Both are of one build, so messages are
// plain structs. What is long goes beside a message, as a file in memory that has no name.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define LAYER_SOCKET_VARIABLE "KANALYZE_PROFILE_SOCKET"

// A program's recipe is a run of records, each a tag, a text and a 0. It is also what the layer
// hands out as the program's binary.
#define RECIPE_MAGIC "kanalyze program 1"
typedef enum {
    RECIPE_SOURCE = 'S', // starts a translation unit; the others describe the latest
    RECIPE_OPTIONS = 'O',
    RECIPE_FOLDER = 'F', // the working folder when it was compiled
    RECIPE_HEADER_NAME = 'N',
    RECIPE_HEADER_TEXT = 'T',
} RecipeTag;

enum { MAX_KERNEL_ARGUMENTS = 256, MAX_KERNEL_NAME = 1024, NO_LAUNCH = -1 };

typedef enum {
    // Questions, which the layer waits to have answered.
    ASK_CARD,
    ASK_PROGRAM, // with the recipe
    ASK_BUILD,   // is answered with stubs of the program's kernels, or else with the errors
    ASK_KERNEL,
    ASK_LAUNCH, // with an ArgumentRecord for each argument, and then their bytes
    // Notes, which it doesn't.
    NOTE_CALL,
    NOTE_TRANSFER,
    NOTE_TROUBLE,
} LayerTopic;

typedef struct {
    LayerTopic topic;
    int program;
    bool links; // ASK_BUILD: it is the whole program
    char kernel[MAX_KERNEL_NAME];
    int64_t global[3], local[3], offset[3]; // `local` has zeros if the program leaves it open
    int argument_count;
    uint64_t shape_key; // equal for launches that differ at most in their buffers' contents
    uint64_t key;       // equal for launches that don't differ
} LayerQuestion;

typedef struct {
    uint64_t size;   // of the value, the buffer or the local memory
    uint64_t offset; // of its bytes in the file; 0 if they aren't there
    int texel_bits;  // of an image
} ArgumentRecord;

typedef enum {
    TRANSFER_WRITE,
    TRANSFER_READ,
    TRANSFER_COPY,
    TRANSFER_MAP,
    TRANSFER_KINDS
} TransferKind;

typedef enum {
    TROUBLE_NO_DEVICE,
    TROUBLE_FOREIGN_BINARY,
    TROUBLE_NO_SOURCE,
    TROUBLE_COUNT,
} Trouble;

typedef struct {
    LayerTopic topic;
    int thread;
    int kernel, launch; // NOTE_CALL; NO_LAUNCH for a kernel that can't be analysed
    bool is_executed;
    bool is_sampled; // it was taken to be like an earlier launch, without a look
    TransferKind transfer;
    Trouble trouble;
    double bytes, seconds;
} LayerNote;

typedef struct {
    char name[64], board[64];
    int gfx_major, gfx_minor;
    int compute_units, simds, simd_lanes, instruction_width, wave_size, core_mhz, memory_channels;
    int max_group_size, lds_bytes, unit_lds_bytes, lds_banks, cache_line_bytes, cache_bytes;
    uint64_t memory_bytes, largest_buffer_bytes;
    bool is_vliw, has_doubles, has_halves, has_images, shares_host_memory;
    double launch_seconds, bus_bytes_per_second, memory_bytes_per_second;
    bool executes; // false with --no-execute
} CardFacts;

typedef enum {
    USE_VALUE = 1 << 0,
    USE_LOCAL = 1 << 1,
    USE_BUFFER = 1 << 2,
    USE_IMAGE = 1 << 3,
    USE_DECIDES = 1 << 4, // its value or its contents decide a branch or an address
    USE_WRITTEN = 1 << 5,
} ArgumentUse;

typedef struct {
    int id;
    bool is_known;   // else it can't be compiled for the card, and the rest is zero
    bool is_refused; // it needs what the card lacks
    bool has_assembly;
    int max_group_size, lds_bytes, scratch_bytes;
    int argument_count;
    uint8_t uses[MAX_KERNEL_ARGUMENTS];
} KernelFacts;

typedef enum { BUILD_UNKNOWN, BUILD_SUCCEEDS, BUILD_REFUSED } BuildVerdict;

typedef enum { LAUNCH_RUNS, LAUNCH_WRONG_GROUP, LAUNCH_LACKS_RESOURCES } LaunchVerdict;

typedef struct {
    int id; // NO_LAUNCH if it has no estimate
    LaunchVerdict verdict;
    double seconds;
} LaunchFacts;

typedef union {
    CardFacts card;
    int program;
    BuildVerdict build;
    KernelFacts kernel;
    LaunchFacts launch;
} LayerAnswer;
