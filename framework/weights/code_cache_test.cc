#include "framework/weights/code_cache.h"

#include <sys/resource.h>
#include <sys/stat.h>

#include <filesystem>
#include <fstream>
#include <memory>
#include <numeric>
#include <random>
#include <string>
#include <thread>
#include <vector>

#include "framework/base/parallel.h"
#include "framework/weights/weight.h"
#include "gtest/gtest.h"
#include "testing/expect.h"

namespace runnel {
namespace {

namespace fs = std::filesystem;

Tensor Counting(int64_t size, float first = 0) {
  Tensor tensor = Tensor::Allocate(DataType::kFloat32, {size}).value();
  std::iota(tensor.flat<float>().begin(), tensor.flat<float>().end(), first);
  return tensor;
}

class CodeCacheTest : public ::testing::Test {
 protected:
  std::vector<fs::path> Files() const { return {fs::directory_iterator(folder_), {}}; }
  bool IsMapped(const Tensor& tensor) const {
    return &tensor.buffer()->allocator() != &HostAllocator();
  }

  const std::string folder_ = ::testing::TempDir() + "/" +
                              ::testing::UnitTest::GetInstance()->current_test_info()->name() +
                              "/made/on/demand/";
  const std::shared_ptr<CodeCache> cache_ = CodeCache::Open(folder_).value();
};

TEST_F(CodeCacheTest, AnotherOpeningFindsWhatWasAdded) {
  cache_->Add("key", "old");
  cache_->Add("key", "note", Counting(3));
  const auto other = CodeCache::Open(folder_).value();
  CodeCache::Entry entry = other->Find("key").value();
  EXPECT_EQ(entry.note, "note");
  EXPECT_EQ(entry.elements.flat<float>().back(), 2);
  EXPECT_FALSE(other->Find("ke").has_value());
  entry.elements.flat<float>().back() = 9;
  EXPECT_EQ(cache_->Find("key").value().elements.flat<float>().back(), 2);
  EXPECT_EQ(Files().size(), 1);
}

TEST_F(CodeCacheTest, ADamagedOrTruncatedEntryIsAbsent) {
  for (int64_t at = 0;; ++at) {
    for (const bool truncates : {false, true}) {
      cache_->Add("key", "note", Counting(4));
      const fs::path file = Files()[0];
      if (std::cmp_equal(at, fs::file_size(file))) return;
      fs::permissions(file, fs::perms::owner_write, fs::perm_options::add);
      if (truncates) {
        fs::resize_file(file, at);
      } else {
        std::fstream bytes(file);
        const int byte = bytes.seekg(at).get();
        bytes.seekp(at).put(static_cast<char>(byte ^ 0x90));
      }
      EXPECT_FALSE(cache_->Find("key").has_value()) << at;
    }
  }
}

TEST_F(CodeCacheTest, AnEntryUnderAnotherKeysNameIsAbsent) {
  cache_->Add("one", "first");
  const fs::path first = Files()[0];
  fs::remove(first);
  cache_->Add("two", "second");
  fs::rename(Files()[0], first);
  EXPECT_FALSE(cache_->Find("one").has_value());
}

TEST_F(CodeCacheTest, RefusesWhatOthersCanWrite) {
  cache_->Add("key", "note");
  EXPECT_EQ(fs::status(Files()[0]).permissions(), fs::perms::owner_read);
  fs::permissions(Files()[0], fs::perms::group_write, fs::perm_options::add);
  EXPECT_FALSE(cache_->Find("key").has_value());
  EXPECT_ERROR(CodeCache::Open(Files()[0]), InvalidArgument, "must be a folder");
  for (const mode_t mode : {0770, 0707, 01777}) {
    chmod(folder_.c_str(), mode);
    EXPECT_ERROR(CodeCache::Open(folder_), PermissionDenied, "chmod go-w");
  }
}

TEST_F(CodeCacheTest, AFolderThatTakesNoFilesOnlyLeavesEntriesAbsent) {
  EXPECT_EQ(CodeCache::Open("/proc/none/cache").value(), nullptr);
  rlimit limit = {};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit small = {1000, limit.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  cache_->Add("key", "", Counting(1000));
  setrlimit(RLIMIT_FSIZE, &limit);
  EXPECT_TRUE(Files().empty());
  fs::remove(folder_);
  cache_->Add("key", "note");
  EXPECT_FALSE(cache_->Find("key").has_value());
}

TEST_F(CodeCacheTest, DeletesOnlyItsOwnLeastRecentlyUsedEntries) {
  const auto bounded = CodeCache::Open(folder_, 10'000).value();
  std::ofstream(folder_ + "notes.txt") << std::string(20'000, 'x');
  bounded->Add("used", "", Counting(1000));
  bounded->Add("unused", "", Counting(1000));
  for (const fs::path& file : Files())
    fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
  EXPECT_TRUE(bounded->Find("used").has_value());
  bounded->Add("new", "", Counting(1000));
  bounded->Add("too large", "", Counting(3000));
  EXPECT_TRUE(bounded->Find("used").has_value() && bounded->Find("new").has_value());
  EXPECT_FALSE(bounded->Find("unused").has_value() || bounded->Find("too large").has_value());
  EXPECT_TRUE(fs::exists(folder_ + "notes.txt"));
}

TEST_F(CodeCacheTest, ReadersSeeOnlyWholeEntries) {
  cache_->Add("key", "0", Counting(5000));
  std::vector<std::jthread> threads;
  for (int thread = 0; thread < 4; ++thread) {
    threads.emplace_back([&, thread] {
      for (int i = 0; i < 30; ++i) {
        cache_->Add("key", std::to_string(thread), Counting(5000, static_cast<float>(thread)));
        const CodeCache::Entry entry = cache_->Find("key").value();
        EXPECT_EQ(entry.elements.scalar<float>(), std::stof(entry.note));
      }
    });
  }
}

TEST_F(CodeCacheTest, AWeightStartsWithTheFormsThatAnEqualOneHasLeft) {
  constexpr Panels kPanels = {64, 100, 32, 100, 1};
  Workers workers;
  int made = 0;
  const auto make = [&](const Tensor& /*plain*/) {
    return Counting(5, static_cast<float>(++made));
  };
  for (const bool is_warm : {false, true}) {
    Weight weight(Counting(6400));
    weight.UseCache(cache_);
    EXPECT_EQ(weight.is_packed(), is_warm);
    EXPECT_EQ(weight.Form("profile", make).value().scalar<float>(), 1);
    EXPECT_TRUE(IsMapped(weight.Packed(kPanels, workers).value()));
    EXPECT_TRUE(weight.Equals(Weight(Counting(6400))));
  }
  Weight other(Counting(6400, 1));
  other.UseCache(cache_);
  EXPECT_EQ(other.Form("profile", make).value().scalar<float>(), 2);
}

TEST_F(CodeCacheTest, AWeightIsNotTakenForAnotherWithItsChecksum) {
  const auto first_after_restart = [&](const Tensor& elements) {
    Weight weight(elements);
    weight.UseCache(cache_);
    return weight.Plain().value().scalar<uint8_t>();
  };
  Tensor zeros = Tensor::Allocate(DataType::kUint8, {64}).value();
  Clear(zeros);
  // Adding the polynomial of CRC-32C to a message leaves its checksum as it is.
  Tensor forged = zeros.Copy().value();
  std::ranges::copy(std::array<uint8_t, 5>{0xF1, 0x76, 0xEC, 0x05, 0x01}, forged.data<uint8_t>());
  EXPECT_EQ(first_after_restart(forged), 0xF1);
  EXPECT_EQ(first_after_restart(zeros), 0);
  EXPECT_EQ(Files().size(), 1);
}

}  // namespace
}  // namespace runnel
