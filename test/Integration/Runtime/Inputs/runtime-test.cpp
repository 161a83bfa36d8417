//===- runtime-test.cpp - Tests the C++ interface -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// spv-runtime-test API CASE... runs those cases on the modules in the current
// folder. The last case may have numbers after it.
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

#include <chrono>
#include <map>
#include <numeric>
#include <thread>
#include <unistd.h>

using namespace test;
using Ints = std::vector<int>;
using Floats = std::vector<float>;

static constexpr SpvRtType f32 = getType<float>();
static std::vector<uint64_t> numbers;

static void testCopies(const Device &device) {
  Buffer bytes = upload<char>(device, {'a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'});
  auto getText = [&] { return std::string(download<char>(bytes).data(), 8); };
  take(bytes.copyFrom(1, bytes, 0, 5));
  expect(getText() == "aabcdegh");
  Buffer view = take(bytes.createView(1, 6));
  take(view.fill(0, 6, "xyz", 3));
  take(take(view.createView(2, 1)).write(0, "!", 1));
  expect(getText() == "axy!xyzh");
  take(bytes.fill(4, 4, "01", 2));
  expect(getText() == "axy!0101");

  // This takes several pieces of staging, and several doublings to fill.
  Ints large(5'000'001);
  std::iota(large.begin(), large.end(), 0);
  Buffer buffer = upload(device, large);
  const int pattern[] = {7, 8, 9};
  take(buffer.fill(4, 12 * 5000, pattern, 12));
  for (size_t index = 0; index < 15000; ++index)
    large[index + 1] = pattern[index % 3];
  expect(download<int>(buffer) == large);

  expect(download<int>(upload(device, Ints())).empty());
  refuse(view.write(4, "abc", 3), "3 bytes from byte 4 do not fit");
  refuse(view.createView(UINT64_MAX, 2).takeError(), "do not fit");
  refuse(view.fill(0, 4, "abc", 3), "a pattern of 3 bytes cannot fill 4");
  refuse(Buffer::create(device, uint64_t{1} << 60).takeError(),
         "cannot allocate", SpvRtErrorOutOfMemory);
}

static void testLaunches(const Device &device) {
  Program program = load(device, "kernels");
  Kernel add = take(program.getKernel("add"));
  Buffer x = upload(device, Ints(8));
  // These fill more batches than may be in flight.
  for (int step = 0; step < 1200; ++step)
    take(add.launch(Grid({2}, {4}), {x, 1}));
  take(add.launch(Grid({0}), {x, 1}));
  uint64_t nanoseconds = 0;
  take(add.launch(Grid({1}, {2}, {6}), {x, 5}, &nanoseconds));
  expect(nanoseconds > 0 && nanoseconds < 60'000'000'000);
  Ints want(8, 1200);
  want[6] = want[7] = 1205;
  expect(download<int>(x) == want);

  // Queued work keeps its buffers and its program.
  Buffer y = upload<float>(device, {1, 2});
  take(take(load(device, "kernels").getKernel("saxpy"))
           .launch(Grid({2}), {2.0f, upload<float>(device, {10, 20}), y}));
  expect(download<float>(y) == Floats{21, 42});

  Ints items = {1, 2, 3};
  take(take(program.getKernel("reverse"))
           .launch(Grid({1}, {3}), {host(items), Argument::local(12)}));
  expect(items == Ints{3, 2, 1});

  // Each launch has its own copy of a large value.
  Kernel lookUp = take(program.getKernel("look_up"));
  Buffer sums = upload(device, Ints(100));
  for (int step = 1; step <= 300; ++step)
    take(lookUp.launch(Grid({100}),
                       {Argument::bytes(Ints(100, step).data(), 400), sums}));
  expect(download<int>(sums) == Ints(100, 300 * 301 / 2));
}

static void testLargeGrids(const Device &device) {
  Program program = load(device, "kernels");
  Kernel grid = take(program.getKernel("grid"));
  for (Grid shape : {Grid({70001}, {2}, {5}), Grid({2, 65537}, {1, 2}),
                     Grid({1, 2, 65536}, {2})}) {
    Ints counts(shape.groups[0] * std::max<uint64_t>(shape.groups[1], 1) *
                std::max<uint64_t>(shape.groups[2], 1));
    take(grid.launch(shape, {host(counts)}));
    expect(counts == Ints(counts.size(), 2));
  }
  Ints ids(2 * 131070), want = ids;
  std::iota(want.begin(), want.end(), 0);
  take(take(program.getKernel("number"))
           .launch(Grid({131070}, {2}), {host(ids)}));
  expect(ids == want);
}

static void testViews(const Device &device) {
  Program program = load(device, "kernels");
  Buffer x = upload(device, Ints(70));
  for (uint64_t first : {1, 4, 64})
    take(take(program.getKernel("add"))
             .launch(Grid({2}), {take(x.createView(first * 4, 8)), 3}));
  Ints want(70);
  want[1] = want[2] = want[4] = want[5] = want[64] = want[65] = 3;
  expect(download<int>(x) == want);

  // Views that overlap do so for the kernel, even if neither is aligned.
  Kernel overlap = take(program.getKernel("overlap"));
  Ints items(8);
  take(overlap.launch(Grid({1}), {host(items, 1), host(items, 5)}));
  expect(items[5] == 111);
  take(x.fill(0, 280, "", 1));
  take(overlap.launch(Grid({1}),
                      {take(x.createView(4, 32)), take(x.createView(20, 4))}));
  expect(download<int>(x)[5] == 111);
  if (device.getInfo().api == SpvRtApiVulkan)
    refuse(overlap.launch(Grid({1}), {host(items), host(items, 1)}),
           "may be written and overlaps argument 2", SpvRtErrorUnsupported);
}

static void testEquality(const Device &device) {
  Kernel compare = take(load(device, "kernels").getKernel("compare"));
  Buffer x = upload(device, Ints(8));
  auto getFacts = [&](const Argument &a, const Argument &b) {
    Ints facts(3);
    take(compare.launch(Grid({1}), {a, b, host(facts)}));
    return facts;
  };
  Ints items(8);
  expect(getFacts(x, upload(device, Ints(8))) == Ints{0, 0, 0});
  expect(getFacts(nullptr, x) == Ints{1, 0, 0});
  expect(getFacts(nullptr, nullptr) == Ints{1, 1, 0});
  expect(getFacts(x, x) == Ints{0, 1, 0});
  expect(getFacts(host(items), host(items)) == Ints{0, 1, 0});
  expect(getFacts(x, take(x.createView(16, 16))) == Ints{0, 0, 1});
}

static void testMistakes(const Device &device) {
  Program program = load(device, "kernels");
  refuse(program.getKernel("ad").takeError(), "the module has 'add',");
  Kernel add = take(program.getKernel("add"));
  Buffer x = upload(device, Ints(1));
  refuse(add.launch(Grid({1}), {x}), "takes 2 arguments, not 1");
  refuse(add.launch(Grid({1}), {x, 1.0f}), "a value of type i32, not f32");
  refuse(add.launch(Grid({1}), {1, 1}), "takes a buffer, not i32");
  refuse(add.launch(Grid({}), {x, 1}), "1 to 3 dimensions");
  refuse(add.launch(Grid({1}, {1 << 20}), {x, 1}), "exceeds the device's limit",
         SpvRtErrorUnsupported);
  Argument number(SpvRtArgumentInteger);
  number.number.integer = int64_t{1} << 32;
  refuse(add.launch(Grid({1}), {x, number}), "4294967296 does not fit in i32");
  Device other = take(Device::choose(device.getInfo().api));
  refuse(add.launch(Grid({1}), {upload(other, Ints(1)), 1}), "another device");

  // The device still works.
  number.number.integer = -7;
  take(add.launch(Grid({1}), {x, number}));
  expect(download<int>(x) == Ints{-7});
  Floats y = {1};
  take(take(program.getKernel("saxpy"))
           .launch(Grid({1}), {number, host(y), host(y)}));
  expect(y == Floats{-6});
}

static void testMemRefs(const Device &device) {
  Program program = load(device, "memrefs");
  Floats from(12), to(4);
  std::iota(from.begin(), from.end(), 0);
  const int64_t square[] = {2, 2}, transposed[] = {1, 4},
                backwards[] = {-4, -1};
  Kernel copy = take(program.getKernel("copy"));
  auto getCopy = [&](const Argument &first, const int64_t *strides) {
    take(copy.launch(Grid({2, 2}), {first.shaped(f32, 2, square, strides),
                                    host(to).shaped(f32, 2, square)}));
    return to;
  };
  Buffer buffer = upload(device, from);
  expect(getCopy(host(from, 1), transposed) == Floats{1, 5, 2, 6});
  expect(getCopy(host(from, 11), backwards) == Floats{11, 10, 7, 6});
  expect(getCopy(take(buffer.createView(20, 28)), transposed) ==
         Floats{5, 9, 6, 10});

  // The caller may also give the sizes, strides and offset itself.
  auto index = [](int64_t value) { return Argument(value); };
  const Argument all[] = {buffer,   index(2), index(2), index(4), index(2),
                          index(3), host(to), index(2), index(2)};
  take(copy.launch(
      {Grid({2, 2}), all, std::size(all), SpvRtLaunchGivesLayouts, nullptr}));
  expect(to == Floats{3, 5, 7, 9});

  // A host array is rearranged for the kernel, but one on the device is not.
  Kernel negate = take(program.getKernel("negate"));
  const int64_t two = 2, thirteen = 13;
  take(negate.launch(Grid({2}), {host(to, 1).shaped(f32, 1, &two, &two)}));
  expect(to == Floats{3, -5, 7, -9});
  refuse(
      negate.launch(Grid({2}), {Argument(buffer).shaped(f32, 1, &two, &two)}),
      "cannot take an array with the strides (2)");
  refuse(negate.launch(Grid({1}), {Argument(buffer).shaped(f32, 1, &thirteen)}),
         "takes 52 bytes, and the buffer has 48");
  refuse(negate.launch(Grid({1}), {host(to).shaped(f32, 2, square)}),
         "memref<?xf32>, not an array of shape (2, 2)");

  Kernel fixed = take(program.getKernel("fixed"));
  std::vector<double> doubles(6);
  const int64_t tall[] = {3, 2};
  take(fixed.launch(Grid({1}), {buffer}));
  refuse(fixed.launch(Grid({1}), {host(doubles)}), "not an array of f64");
  refuse(fixed.launch(Grid({1}), {host(to)}),
         "needs 24 bytes, and this has 16");
  refuse(fixed.launch(Grid({1}), {host(from).shaped(f32, 2, tall)}), "(3, 2)");
  refuse(fixed.launch(Grid({1}), {nullptr}), "not null");

  std::vector<uint8_t> nibbles(6);
  std::vector<uint16_t> halves(1);
  std::vector<int64_t> sizes(2);
  const int64_t vectors[] = {3, 4};
  take(
      take(program.getKernel("measure"))
          .launch(Grid({1}), {host(nibbles).shaped(getType<uint8_t>(), 2, tall),
                              host(from).shaped(f32, 2, vectors), host(halves),
                              host(sizes)}));
  expect(sizes == std::vector<int64_t>{4, 3});
}

static void testImages(const Device &device) {
  SpvRtImageInfo info = {};
  info.dimensions = info.size[0] = info.size[1] = 2;
  info.texel = f32;
  Image first = take(Image::create(device, info));
  Image second = take(Image::create(device, info));
  Floats texels = {1, 2, 3, 4}, result(4);
  take(first.write(texels.data(), 16));
  Kernel mirror = take(load(device, "kernels").getKernel("mirror"));
  take(mirror.launch(Grid({2, 2}), {first, SpvRtSampler(), second}));
  take(second.read(result.data(), 16));
  expect(result == Floats{2, 1, 4, 3});
  const int64_t square[] = {2, 2};
  take(mirror.launch(Grid({2, 2}), {second, SpvRtSampler(),
                                    host(result).shaped(f32, 2, square)}));
  expect(result == texels);

  refuse(first.read(result.data(), 12), "the image has 16 bytes, not 12");
  info.dimensions = 1;
  refuse(mirror.launch(Grid({1}), {take(Image::create(device, info)),
                                   SpvRtSampler(), second}),
         "takes a 2D image, not a 1D image");
}

static void testPrintf(const Device &device) {
  Kernel say = take(load(device, "kernels").getKernel("say"));
  take(say.launch(Grid({1}), {2}));
  take(say.launch(Grid({1}), {1}));
  expect(device.takeOutput() == "0 1 0 " && device.takeOutput().empty());
  take(say.launch(Grid({2}), {40000}));
  refuse(device.wait(), "filled its printf buffer", SpvRtErrorKernel);
  expect(device.takeOutput().size() > 100000);
  take(say.launch(Grid({1}), {1}));
  take(device.wait());
  expect(device.takeOutput() == "0 ");
}

static void testVariables(const Device &device) {
  Module module = readModule("state");
  expect(module.getInfo().kernelCount == 2);
  Program program = take(Program::create(device, module));
  auto count = [](const Program &program) {
    Ints out(1);
    take(take(program.getKernel("count")).launch(Grid({1}), {host(out)}));
    return out[0];
  };
  int value = 10;
  expect(count(program) == 41);
  take(program.writeVariable("stride", 0, &value, 4));
  expect(count(program) == 51);
  take(program.readVariable("constructions", 0, &value, 4));
  expect(value == 1);
  expect(count(take(Program::create(device, module))) == 41);
  refuse(program.readVariable("stop", 0, &value, 4), "'stride'");
  refuse(program.writeVariable("stride", 2, &value, 4), "has 4 bytes");
}

static void testFaults(const Device &device) {
  Buffer x = upload<int>(device, {0, 0, -1, 0});
  Kernel check = take(load(device, "state").getKernel("check"));
  take(check.launch(Grid({4}), {x}));
  refuse(device.wait(), "work-item 2,0,0 trapped", SpvRtErrorKernel);
  take(check.launch(Grid({2}), {x}));
  expect(download<int>(x) == Ints{2, 2, -1, 1});

  // A fault outlives its program.
  take(check.launch(Grid({4}), {x}));
  check = {};
  refuse(device.wait(), "trapped", SpvRtErrorKernel);
}

static void testConstants(const Device &device) {
  Module module = readModule("constants");
  auto choose = [&](const std::vector<SpvRtConstant> &constants) {
    Ints out(1);
    take(take(take(Program::create(device, module, constants))
                  .getKernel("choose"))
             .launch(Grid({1}), {host(out)}));
    return out[0];
  };
  expect(module.getInfo().constantCount == 2 && choose({}) == 5);
  expect(choose({{nullptr, 40, Argument(9)}, {nullptr, 41, Argument(true)}}) ==
         -9);
  refuse(Program::create(device, module, {{nullptr, 40, Argument(9.0f)}})
             .takeError(),
         "constant 40: the kernel takes a value of type i32, not f32");
}

static void testAddresses(const Device &device) {
  struct Span {
    uint64_t items;
    int64_t count;
  };
  Kernel gather = take(load(device, "pointers").getKernel("gather"));
  for (int first : {1, 2}) {
    Buffer a = upload<int>(device, {0, first}),
           b = upload<int>(device, {0, 0, 30});
    Span span = {take(a.getAddress()), 2};
    Span inner = {take(take(b.createView(4, 8)).getAddress()), 2};
    Buffer out = upload(device, Ints(1));
    take(gather.launch(Grid({1}), {Argument::bytes(&span, sizeof(span)),
                                   upload<Span>(device, {inner}), out}));
    a = b = {};
    expect(download<int>(out) == Ints{30 + first});
  }
}

static void testThreads(const Device &device) {
  Module module = readModule("kernels");
  Program shared = take(Program::create(device, module));
  Buffer total = upload(device, Ints(1));
  auto work = [&](int amount) {
    Kernel add = take(shared.getKernel("add"));
    Program own = take(Program::create(device, module));
    for (int round = 0; round < 10; ++round) {
      Buffer x = upload(device, Ints(1));
      for (int step = 0; step < 10; ++step)
        for (const Buffer &target : {x, total})
          take(add.launch(Grid({1}), {target, amount}));
      expect(download<int>(x) == Ints{10 * amount});
    }
    Ints last(1);
    take(take(own.getKernel("add")).launch(Grid({1}), {host(last), amount}));
    expect(last == Ints{amount} && device.takeOutput().empty());
  };
  std::vector<std::thread> threads;
  for (int amount : {1, 2, 3})
    threads.emplace_back(work, amount);
  for (std::thread &thread : threads)
    thread.join();
  expect(download<int>(total) == Ints{600});
}

static double getResidentMegabytes() {
  double all = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> all >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

/// Takes the numbers of launches and of loads, and the megabytes that they may
/// add.
static void testGrowth(const Device &device) {
  Module module = readModule("constants");
  Kernel add = take(load(device, "kernels").getKernel("add"));
  Buffer x = upload(device, Ints(1));
  std::chrono::duration<double, std::micro> time(0);
  auto run = [&](uint64_t launches, uint64_t loads) {
    auto start = std::chrono::steady_clock::now();
    for (uint64_t step = 0; step < launches; ++step)
      take(add.launch(Grid({1}), {x, 1}));
    take(device.wait());
    time = std::chrono::steady_clock::now() - start;
    for (uint64_t step = 0; step < loads; ++step)
      take(take(take(Program::create(device, module)).getKernel("choose"))
               .launch(Grid({1}), {take(Buffer::create(device, 1 << 20))}));
    take(device.wait());
    return getResidentMegabytes();
  };
  double before = run(2000, 20), growth = run(numbers[0], numbers[1]) - before;
  std::printf("%.2f us for each launch, %.1f MB more\n",
              time.count() / static_cast<double>(numbers[0]), growth);
  std::fflush(stdout);
  expect(growth < static_cast<double>(numbers[2]));
  expect(download<int>(x)[0] == static_cast<int>(2000 + numbers[0]));
}

/// These two need faulty-loader.c.
static void testExhaustion(const Device &device) {
  refuse(Buffer::create(device, 1 << 30).takeError(), "release other buffers",
         SpvRtErrorOutOfMemory);
  expect(download<int>(upload<int>(device, {4})) == Ints{4});
}

static void testLoss(const Device &device) {
  Buffer x = upload(device, Ints(1));
  take(
      take(load(device, "kernels").getKernel("add")).launch(Grid({1}), {x, 1}));
  refuse(device.wait(), "VK_ERROR_DEVICE_LOST", SpvRtErrorDeviceLost);
  refuse(x.write(0, "a", 1), "open the device anew", SpvRtErrorDeviceLost);
}

int main(int argc, char **argv) {
  const std::map<std::string, void (*)(const Device &)> cases = {
      {"addresses", testAddresses},
      {"constants", testConstants},
      {"copies", testCopies},
      {"equality", testEquality},
      {"exhaustion", testExhaustion},
      {"faults", testFaults},
      {"grids", testLargeGrids},
      {"growth", testGrowth},
      {"images", testImages},
      {"launches", testLaunches},
      {"loss", testLoss},
      {"memrefs", testMemRefs},
      {"mistakes", testMistakes},
      {"printf", testPrintf},
      {"threads", testThreads},
      {"variables", testVariables},
      {"views", testViews}};
  std::vector<std::string> words(argv + 1, argv + argc);
  for (; std::isdigit(words.back()[0]); words.pop_back())
    numbers.insert(numbers.begin(), std::stoull(words.back()));
  Device device = take(
      Device::choose(words[0] == "opencl" ? SpvRtApiOpenCL : SpvRtApiVulkan,
                     words[0] == "validated" ? SpvRtDeviceValidate : 0));
  for (size_t index = 1; index < words.size(); ++index)
    cases.at(words[index])(device);
}
