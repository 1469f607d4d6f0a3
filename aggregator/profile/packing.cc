#include "aggregator/profile/packing.h"

#include <zstd.h>

#include <memory>

#include "aggregator/profile/tables_generated.h"

namespace waitscope::profile {
namespace {

constexpr std::size_t kMostTables = 1024;
constexpr std::size_t kMostColumns = 256;

// Real sections shrink less than a hundredfold. The bound keeps a small file from taking much
// memory.
std::uint64_t most_unpacked_bytes(std::size_t packed_bytes) {
  return std::min<std::uint64_t>(kMostUnpackedBytes, (4 << 20) + 1024 * packed_bytes);
}

std::string compress(const void* data, std::size_t size) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string packed(ZSTD_compressBound(size), '\0');
  const std::size_t length =
      ZSTD_compress2(context.get(), packed.data(), packed.size(), data, size);
  if (ZSTD_isError(length) != 0) throw std::bad_alloc();
  return packed.substr(0, length);
}

std::string decompress(std::string_view packed) {
  const std::uint64_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
  if (size >= ZSTD_CONTENTSIZE_ERROR) throw FormatError("a section is damaged");
  if (size > most_unpacked_bytes(packed.size())) {
    throw FormatError("a section unpacks past the limit (1 GiB, and 1024 times its own size)");
  }
  std::string bytes(size, '\0');
  if (ZSTD_decompress(bytes.data(), size, packed.data(), packed.size()) != size) {
    throw FormatError("a section is damaged");
  }
  return bytes;
}

// Counts what is copied out of a buffer, in which many offsets could point at one large value.
class Decoder {
 public:
  explicit Decoder(std::size_t buffer_bytes) : bytes_left_(buffer_bytes) {}

  Table decode(const wire::StoredTable& stored) {
    if (stored.columns()->size() > kMostColumns) throw FormatError("a table has over 256 columns");
    Table table{.name = decode(*stored.name()), .row_limit = stored.row_limit()};
    for (const wire::Column* column : *stored.columns()) {
      table.columns.push_back(decode(*column));
      if (table.columns.back().size() != table.size()) throw FormatError("a table is ragged");
    }
    return table;
  }

 private:
  Column decode(const wire::Column& stored) {
    Column column{.name = decode(*stored.name()), .combine = Combine{stored.combine()}};
    if (stored.numbers() != nullptr) {
      spend(stored.numbers()->size() * sizeof(std::uint64_t));
      column.numbers.resize(stored.numbers()->size());
      // The verifier does not check the alignment of a vector's elements.
      std::copy_n(stored.numbers()->Data(), column.numbers.size() * sizeof(std::uint64_t),
                  reinterpret_cast<std::uint8_t*>(column.numbers.data()));
    } else if (stored.texts() != nullptr) {
      for (const flatbuffers::String* text : *stored.texts()) column.texts.push_back(decode(*text));
    }
    return column;
  }

  std::string decode(const flatbuffers::String& stored) {
    spend(stored.size() + 2 * sizeof(flatbuffers::uoffset_t));
    return stored.str();
  }

  void spend(std::size_t bytes) {
    if (bytes > bytes_left_) throw FormatError("a section repeats its contents");
    bytes_left_ -= bytes;
  }

  std::size_t bytes_left_;
};

}  // namespace

std::string pack(const Tables& tables) {
  flatbuffers::FlatBufferBuilder builder;
  std::vector<flatbuffers::Offset<wire::StoredTable>> stored_tables;
  for (const Table& table : tables.all()) {
    std::vector<flatbuffers::Offset<wire::Column>> columns;
    for (const Column& column : table.columns) {
      const auto name = builder.CreateString(column.name);
      const auto combine = static_cast<std::uint8_t>(column.combine);
      columns.push_back(
          column.texts.empty()
              ? wire::CreateColumn(builder, name, combine, builder.CreateVector(column.numbers))
              : wire::CreateColumn(builder, name, combine, 0,
                                   builder.CreateVectorOfStrings(column.texts)));
    }
    stored_tables.push_back(wire::CreateStoredTable(
        builder, builder.CreateString(table.name), table.row_limit, builder.CreateVector(columns)));
  }
  builder.Finish(wire::CreateTablesDirect(builder, &stored_tables));
  return compress(builder.GetBufferPointer(), builder.GetSize());
}

Tables unpack(std::string_view bytes) {
  const std::string buffer = decompress(bytes);
  flatbuffers::Verifier verifier(reinterpret_cast<const std::uint8_t*>(buffer.data()),
                                 buffer.size(), 8, kMostTables * kMostColumns);
  if (!wire::VerifyTablesBuffer(verifier)) throw FormatError("a section is damaged");
  const auto& stored = *wire::GetTables(buffer.data())->tables();
  if (stored.size() > kMostTables) throw FormatError("a section has over 1024 tables");
  Decoder decoder(buffer.size());
  std::vector<Table> tables;
  for (const wire::StoredTable* table : stored) tables.push_back(decoder.decode(*table));
  return Tables(std::move(tables));
}

}  // namespace waitscope::profile
