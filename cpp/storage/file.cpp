#include "storage/file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "kernels/checks.hpp"

namespace lglg {
namespace {

namespace fs = std::filesystem;

void check_call(bool succeeded, const fs::path& path) {
  if (!succeeded) {
    throw fs::filesystem_error("lglg", path, std::error_code(errno, std::generic_category()));
  }
}

class OpenFile {
 public:
  /// Errors name `shown`, which is the path that the user knows.
  OpenFile(const fs::path& path, int flags, const fs::path& shown)
      : descriptor_(open(path.c_str(), flags | O_CLOEXEC, S_IRUSR | S_IWUSR)) {
    check_call(descriptor_ >= 0, shown);
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    flock(descriptor_, LOCK_UN);  // closing would not do it if a forked child holds a copy
    close(descriptor_);
  }

  operator int() const { return descriptor_; }

 private:
  int descriptor_;
};

void write_durably(const OpenFile& file, const std::function<void(const Sink&)>& write,
                   const fs::path& shown) {
  const auto close_stream = [](std::FILE* stream) { static_cast<void>(std::fclose(stream)); };
  std::vector<char> buffer(size_t{1} << 20U);
  const std::unique_ptr<std::FILE, decltype(close_stream)> stream(
      fdopen(fcntl(file, F_DUPFD_CLOEXEC, 0), "wb"), close_stream);
  check_call(stream && std::setvbuf(stream.get(), buffer.data(), _IOFBF, buffer.size()) == 0,
             shown);
  write([&](Bytes bytes) {
    if (bytes.size() == 0) return;
    check_call(std::fwrite(bytes.data(), bytes.size(), 1, stream.get()) == 1, shown);
  });
  check_call(std::fflush(stream.get()) == 0 && fsync(file) == 0, shown);
}

}  // namespace

Source map_file(const fs::path& path) {
  const OpenFile file(path, O_RDONLY | O_NONBLOCK, path);  // a pipe must not block the open
  struct stat status{};
  check_call(fstat(file, &status) == 0, path);
  require<GalleryFileError>(S_ISREG(status.st_mode), path.string(), ": not a gallery: it is ",
                            S_ISDIR(status.st_mode) ? "a folder" : "not a regular file");
  const auto size = static_cast<size_t>(status.st_size);
  if (size == 0) return {path.string(), {}, nullptr};
  void* memory = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  check_call(memory != MAP_FAILED, path);
  const std::shared_ptr<void> owner(memory, [size](void* address) { munmap(address, size); });
  return {path.string(), bytes_of(static_cast<const std::uint8_t*>(memory), size), owner};
}

void replace_file(const fs::path& path, const std::function<void()>& approve,
                  const std::function<void(const Sink&)>& write) {
  // The folder is locked because the file's inode changes, and a lock file would be litter.
  const OpenFile folder(path.parent_path(), O_RDONLY | O_DIRECTORY, path);
  while (flock(folder, LOCK_EX) != 0) check_call(errno == EINTR, path);
  approve();

  // The name is fixed, so that the faces which a killed save left behind go with the next one.
  const std::string name = path.filename().string();
  const fs::path draft = path.parent_path() / text(".lglg-", checksum(bytes_of(name)), ".draft");
  unlink(draft.c_str());
  const OpenFile file(draft, O_WRONLY | O_CREAT | O_EXCL, path);
  try {
    write_durably(file, write, path);
    check_call(std::rename(draft.c_str(), path.c_str()) == 0, path);
  } catch (...) {
    unlink(draft.c_str());
    throw;
  }
  check_call(fsync(folder) == 0 || errno == EINVAL, path);
}

}  // namespace lglg
