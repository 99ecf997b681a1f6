#include "isa/gcn/read/code_object.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/BinaryFormat/MsgPackReader.h>
#include <llvm/Object/ELF.h>
#include <llvm/Support/Compression.h>

using namespace llvm;

namespace {

using ElfFile = object::ELFFile<object::ELF64LE>;

// The metadata is MessagePack. Each map in it that names a symbol describes that kernel.
class MetadataReader {
  public:
    MetadataReader(StringRef note, ListedKernels kernels) : reader(note), kernels(kernels) {}

    bool read() {
        msgpack::Object root;
        Figures figures;
        return next(root) && read_value(root, "", figures, 0);
    }

  private:
    using Figures = SmallVector<std::pair<StringRef, int64_t>>;
    enum { MAX_DEPTH = 16 };

    bool next(msgpack::Object &object) {
        return expectedToOptional(reader.read(object)).value_or(false);
    }

    bool read_value(const msgpack::Object &value, StringRef key, Figures &figures, int depth) {
        if (value.Kind == msgpack::Type::UInt || value.Kind == msgpack::Type::Int)
            figures.emplace_back(key, value.Int);
        if (value.Kind == msgpack::Type::Map)
            return depth < MAX_DEPTH && read_map(value.Length, depth + 1);
        for (size_t i = 0; value.Kind == msgpack::Type::Array && i < value.Length; i++) {
            msgpack::Object item;
            if (depth == MAX_DEPTH || !next(item) || !read_value(item, key, figures, depth + 1))
                return false;
        }
        return true;
    }

    bool read_map(size_t length, int depth) {
        Figures figures;
        StringRef symbol;
        for (size_t i = 0; i < length; i++) {
            msgpack::Object key, value;
            if (!next(key) || !next(value))
                return false;
            StringRef name = key.Kind == msgpack::Type::String ? key.Raw : "";
            if (value.Kind == msgpack::Type::String &&
                (name == ".symbol" || name.starts_with(".entry_point")))
                symbol = value.Raw;
            if (!read_value(value, name, figures, depth))
                return false;
        }
        symbol.consume_back(".kd");
        if (ListedKernel *kernel = symbol.empty() || symbol.contains('\0')
                                       ? nullptr
                                       : listed_find(kernels, symbol.data(), symbol.size())) {
            kernel->is_declared = true;
            for (auto [key, figure] : figures)
                listed_state(kernel, key.data(), key.size(), figure);
        }
        return true;
    }

    msgpack::Reader reader;
    ListedKernels kernels;
};

// Up to version 2 of the format, a kernel starts with an amd_kernel_code_t.
void take_header(ListedKernel &kernel, ArrayRef<uint8_t> &code) {
    enum { SCRATCH = 60, LDS = 64, SGPRS = 84, VGPRS = 86, LOG2_WAVE_SIZE = 103, BYTES = 256 };
    enum { MOST_BYTES = 0xffffff };
    if (code.size() < BYTES)
        return;
    using namespace support::endian;
    kernel.is_declared = true;
    kernel.resources[RESOURCE_SCRATCH_BYTES] = {
        true, static_cast<int>(read32le(&code[SCRATCH]) & MOST_BYTES)};
    kernel.resources[RESOURCE_LDS_BYTES] = {true,
                                            static_cast<int>(read32le(&code[LDS]) & MOST_BYTES)};
    kernel.resources[RESOURCE_SGPRS] = {true, read16le(&code[SGPRS])};
    kernel.resources[RESOURCE_VGPRS] = {true, read16le(&code[VGPRS])};
    kernel.wave_size = code[LOG2_WAVE_SIZE] == 5 ? 32 : 64;
    code = code.drop_front(BYTES);
}

// Hand-written code may give a function no size. It then reaches to the next.
uint64_t size_of(const ElfFile::Elf_Sym &function, ElfFile::Elf_Sym_Range symbols, uint64_t room) {
    if (function.st_size)
        return function.st_size;
    for (const ElfFile::Elf_Sym &other : symbols)
        if (other.st_shndx == function.st_shndx && other.getType() == function.getType() &&
            other.st_value > function.st_value)
            room = std::min<uint64_t>(room, other.st_value - function.st_value);
    return room;
}

Error add_functions(Arena *arena, const ElfFile &elf, const ElfFile::Elf_Shdr &table,
                    const char *chip, ListedKernels &kernels) {
    auto symbols = elf.symbols(&table);
    auto names = elf.getStringTableForSymtab(table);
    if (!symbols || !names)
        return joinErrors(symbols.takeError(), names.takeError());
    for (const ElfFile::Elf_Sym &symbol : *symbols) {
        bool has_header = symbol.getType() == ELF::STT_AMDGPU_HSA_KERNEL;
        if ((symbol.getType() != ELF::STT_FUNC && !has_header) || !symbol.isDefined())
            continue;
        auto name = symbol.getName(*names);
        auto section = elf.getSection(symbol.st_shndx);
        if (!name || !section)
            return joinErrors(name.takeError(), section.takeError());
        if (name->ends_with("$local")) // a second name for a function
            continue;
        auto contents = elf.getSectionContents(**section);
        if (!contents)
            return contents.takeError();
        uint64_t offset = symbol.st_value - (*section)->sh_addr;
        if (offset > contents->size() || symbol.st_size > contents->size() - offset)
            return object::createError("a function lies outside its section");
        ArrayRef<uint8_t> code =
            contents->slice(offset, size_of(symbol, *symbols, contents->size() - offset));
        ListedKernel kernel = {};
        kernel.symbol = arena_strndup(arena, name->data(), name->size());
        kernel.chip = chip;
        if (has_header)
            take_header(kernel, code);
        ARRAY_PUSH(arena, &kernel.spans, EncodedSpan{code.data(), code.size(), 0, 0, nullptr});
        ARRAY_PUSH(arena, &kernels, kernel);
    }
    return Error::success();
}

Error read_notes(const ElfFile &elf, const ElfFile::Elf_Shdr &section, ListedKernels kernels) {
    Error error = Error::success();
    bool is_sound = true;
    for (const auto &note : elf.notes(section, error))
        if (note.getType() == ELF::NT_AMDGPU_METADATA)
            is_sound &= MetadataReader(note.getDescAsStringRef(4), kernels).read();
    return error || is_sound ? std::move(error) : object::createError("its metadata can't be read");
}

Error read_object(Arena *arena, StringRef bytes, const char *chip, ListedKernels &kernels) {
    auto elf = ElfFile::create(bytes);
    if (!elf)
        return elf.takeError();
    auto sections = elf->sections();
    if (!sections)
        return sections.takeError();
    int first = kernels.count;
    for (unsigned type : {ELF::SHT_SYMTAB, ELF::SHT_DYNSYM}) // a stripped file has only the second
        for (const ElfFile::Elf_Shdr &section : *sections)
            if (section.sh_type == type && kernels.count == first)
                if (Error error = add_functions(arena, *elf, section, chip, kernels))
                    return error;
    for (const ElfFile::Elf_Shdr &section : *sections)
        if (section.sh_type == ELF::SHT_NOTE && kernels.count > first)
            if (Error error =
                    read_notes(*elf, section, {kernels.items + first, kernels.count - first, 0}))
                return error;
    return Error::success();
}

} // namespace

const char *gcn_read_code_object(Arena *arena, ByteRange object, const char *chip,
                                 ListedKernels *kernels) {
    const auto *aligned = static_cast<const char *>(arena_copy(arena, object.bytes, object.size));
    Error error = read_object(arena, {aligned, object.size}, chip, *kernels);
    if (!error)
        return nullptr;
    std::string reason = toString(std::move(error));
    return arena_printf(arena, "the code object is cut short or damaged: %.*s",
                        static_cast<int>(reason.find_first_of(":\n")), reason.c_str());
}

bool gcn_decompress(bool is_zstd, ByteRange from, char *to, size_t size) {
    size_t made = size;
    auto *decompress = is_zstd ? static_cast<Error (*)(ArrayRef<uint8_t>, uint8_t *, size_t &)>(
                                     compression::zstd::decompress)
                               : static_cast<Error (*)(ArrayRef<uint8_t>, uint8_t *, size_t &)>(
                                     compression::zlib::decompress);
    return !errorToBool(decompress(arrayRefFromStringRef({from.bytes, from.size}),
                                   reinterpret_cast<uint8_t *>(to), made)) &&
           made == size;
}
