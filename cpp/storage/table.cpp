#include "storage/table.hpp"

#include "kernels/checks.hpp"

namespace lglg {

Table::Table(const Source& source, const std::string& name, View<const std::uint8_t, 2> rows,
             const std::uint64_t* checksums)
    : width_(rows.shape(1)),
      rows_(rows.shape(0)),
      damage_message_(
          text(source.name, ": the gallery is damaged: wrong checksum in '", name, "'")) {
  const auto flags = std::make_shared<std::vector<std::atomic<bool>>>(rows_.size());
  owners_ = {source.owner, flags};
  for (size_t i = 0; i < rows_.size(); ++i) rows_[i] = {rows[i].data(), checksums[i], &(*flags)[i]};
}

void Table::verify(size_t row) const {
  const Row& entry = rows_[row];
  require<GalleryFileError>(checksum({entry.data, {width_}}) == entry.checksum, damage_message_,
                            ", row ", row);
  entry.verified->store(true, std::memory_order_relaxed);
}

void Table::append(const void* rows, size_t count) {
  if (width_ == 0) {
    rows_.resize(rows_.size() + count, {nullptr, checksum({}), nullptr});
    return;
  }
  const auto copy = std::make_shared<const Array<std::uint8_t, 2>>(std::array{count, width_});
  std::copy_n(static_cast<const std::uint8_t*>(rows), copy->size(), copy->data());
  owners_.push_back(copy);
  for (size_t i = 0; i < count; ++i) {
    rows_.push_back({(*copy)[i].data(), checksum((*copy)[i]), nullptr});
  }
}

void Table::filter(const std::vector<bool>& keep) {
  size_t kept = 0;
  for (size_t i = 0; i < rows_.size(); ++i) {
    if (keep[i]) rows_[kept++] = rows_[i];
  }
  rows_.resize(kept);
}

}  // namespace lglg
