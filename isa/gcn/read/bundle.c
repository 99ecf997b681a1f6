// Finds the code objects in a file: itself, those of an offload bundle, or those of the bundles
// that hipcc embeds in a host's program. The formats are those of Clang's ClangOffloadBundler.rst
// and LLVM's AMDGPUUsage.rst.
#include "isa/gcn/read/code_object.h"

#include <elf.h>
#include <string.h>

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define COMPRESSED_MAGIC "CCOB"
#define CUT_BUNDLE "the offload bundle is cut short or damaged"

enum { FIRST_GCN_MACHINE = 0x20, MAX_EXPANDED_BYTES = 1 << 28 };

// By the low byte of an ELF file's flags.
static const char *const chips[] = {
    "gfx600",
    "gfx601",
    "gfx700",
    "gfx701",
    "gfx702",
    "gfx703",
    "gfx704",
    NULL,
    "gfx801",
    "gfx802",
    "gfx803",
    "gfx810",
    "gfx900",
    "gfx902",
    "gfx904",
    "gfx906",
    "gfx908",
    "gfx909",
    "gfx90c",
    "gfx1010",
    "gfx1011",
    "gfx1012",
    "gfx1030",
    "gfx1031",
    "gfx1032",
    "gfx1033",
    "gfx602",
    "gfx705",
    "gfx805",
    "gfx1035",
    "gfx1034",
    "gfx90a",
    "gfx940",
    "gfx1100",
    "gfx1013",
    "gfx1150",
    "gfx1103",
    "gfx1036",
    "gfx1101",
    "gfx1102",
    "gfx1200",
    "gfx1250",
    "gfx1151",
    "gfx941",
    "gfx942",
    NULL,
    "gfx1201",
    "gfx950",
    NULL,
    "gfx9-generic",
    "gfx10-1-generic",
    "gfx10-3-generic",
    "gfx11-generic",
    "gfx1152",
    NULL,
    NULL,
    "gfx1153",
    "gfx12-generic",
    NULL,
    NULL,
    NULL,
    NULL,
    NULL,
    "gfx9-4-generic",
};

static bool has_magic(ByteRange range, const char *magic) {
    return range.size >= strlen(magic) && memcmp(range.bytes, magic, strlen(magic)) == 0;
}

// Moves past `bytes`, or leaves a range that starts at NULL if there are too few.
static void skip(ByteRange *range, uint64_t bytes) {
    *range = range->bytes && bytes <= range->size
                 ? (ByteRange){range->bytes + bytes, range->size - bytes}
                 : (ByteRange){0};
}

static uint64_t take_number(ByteRange *range, size_t bytes) {
    uint64_t number = 0;
    if (range->bytes && bytes <= range->size)
        memcpy(&number, range->bytes, bytes);
    skip(range, bytes);
    return number;
}

static bool read_elf_header(ByteRange file, Elf64_Ehdr *header) {
    if (file.size < sizeof *header)
        return false;
    memcpy(header, file.bytes, sizeof *header);
    return true;
}

static const char *read_amd_object(Arena *arena, ByteRange object, const Elf64_Ehdr *header,
                                   ListedKernels *kernels) {
    int index = (int)(header->e_flags & 0xff) - FIRST_GCN_MACHINE;
    if (header->e_ident[EI_CLASS] != ELFCLASS64)
        return "this is a TeraScale binary, of which only the listing can be read";
    if (index >= COUNT_OF(chips) || (index >= 0 && !chips[index]))
        return "the code object is for a chip that is newer than this release";
    return gcn_read_code_object(arena, object, index < 0 ? NULL : chips[index], kernels);
}

// After the magic and a count, each entry has its offset, its size, and its name's length and text.
static const char *read_bundle(Arena *arena, ByteRange bundle, ListedKernels *kernels) {
    ByteRange table = bundle;
    skip(&table, strlen(BUNDLE_MAGIC));
    for (uint64_t count = take_number(&table, 8); count && table.bytes; count--) {
        ByteRange entry = bundle;
        skip(&entry, take_number(&table, 8));
        uint64_t size = take_number(&table, 8);
        skip(&table, take_number(&table, 8));
        if (!entry.bytes || size > entry.size)
            return CUT_BUNDLE;
        entry.size = size;
        Elf64_Ehdr header;
        if (has_magic(entry, ELFMAG) && read_elf_header(entry, &header) &&
            header.e_machine == EM_AMDGPU) {
            const char *problem = read_amd_object(arena, entry, &header, kernels);
            if (problem)
                return problem;
        }
    }
    return table.bytes ? NULL : CUT_BUNDLE;
}

// Version 2 added the whole size, and version 3 widened the sizes.
static const char *read_compressed_bundle(Arena *arena, ByteRange bundle, ListedKernels *kernels) {
    ByteRange rest = bundle;
    skip(&rest, strlen(COMPRESSED_MAGIC));
    uint64_t version = take_number(&rest, 2), is_zstd = take_number(&rest, 2);
    size_t width = version >= 3 ? 8 : 4;
    uint64_t whole = version >= 2 ? take_number(&rest, width) : bundle.size;
    uint64_t size = take_number(&rest, width);
    skip(&rest, 8); // a hash
    if (!rest.bytes || whole > bundle.size || bundle.size - whole > rest.size)
        return CUT_BUNDLE;
    if (size > MAX_EXPANDED_BYTES)
        return "the offload bundle expands to more than 256 MiB";
    rest.size -= bundle.size - whole;
    char *expanded = arena_alloc(arena, size, 1);
    if (!gcn_decompress(is_zstd, rest, expanded, size))
        return CUT_BUNDLE;
    return read_bundle(arena, (ByteRange){expanded, size}, kernels);
}

static bool starts_compressed_bundle(ByteRange range) {
    return has_magic(range, COMPRESSED_MAGIC) && range.size > 8 && range.bytes[5] == 0 &&
           range.bytes[6] <= 1 && range.bytes[7] == 0;
}

// A host's program has a bundle for each of its source files, aligned to 8 bytes at least. The
// magic also stands in the names of sections, where no count follows.
static const char *read_embedded_bundles(Arena *arena, ByteRange file, ListedKernels *kernels) {
    const char *problem = NULL;
    for (; file.size > strlen(BUNDLE_MAGIC) + 8 && !problem; skip(&file, 8)) {
        if (has_magic(file, BUNDLE_MAGIC) && !file.bytes[strlen(BUNDLE_MAGIC) + 7])
            problem = read_bundle(arena, file, kernels);
        else if (starts_compressed_bundle(file))
            problem = read_compressed_bundle(arena, file, kernels);
    }
    return problem;
}

static const char *read_any(Arena *arena, ByteRange file, ListedKernels *kernels) {
    if (has_magic(file, BUNDLE_MAGIC))
        return read_bundle(arena, file, kernels);
    if (has_magic(file, COMPRESSED_MAGIC))
        return read_compressed_bundle(arena, file, kernels);
    if (!has_magic(file, ELFMAG))
        return "this is NVIDIA's code; give the kernel's source instead"; // a fat binary
    Elf64_Ehdr header;
    if (!read_elf_header(file, &header))
        return "the code object is cut short";
    if (header.e_machine == EM_AMDGPU)
        return read_amd_object(arena, file, &header, kernels);
    if (header.e_machine == EM_CUDA)
        return "this is NVIDIA's code; give the kernel's source instead";
    const char *problem = read_embedded_bundles(arena, file, kernels);
    return problem || kernels->count
               ? problem
               : "this is code for another processor, with none for an AMD GPU in it";
}

bool gcn_is_binary(ByteRange file) {
    return has_magic(file, ELFMAG) || has_magic(file, BUNDLE_MAGIC) ||
           starts_compressed_bundle(file) || has_magic(file, "\x50\xed\x55\xba");
}

const char *gcn_read_binary(Arena *arena, ByteRange file, ListedKernels *kernels) {
    const char *problem = read_any(arena, file, kernels);
    return problem || kernels->count ? problem : "the file holds no machine code of a kernel";
}
