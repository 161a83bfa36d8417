//===- Sources.cpp - Runs clang for the tool ------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Sources.h"

#include "llvm/Support/WithColor.h"

#include <csignal>

using namespace llvm;
using namespace mlir;

static constexpr int kEndingSignals[] = {SIGHUP, SIGINT, SIGTERM};
static volatile std::sig_atomic_t pendingSignal;

/// A signal that would end the process waits for `work`, so that no temporary
/// file stays behind. An interrupt at the terminal ends clang too.
template <typename Work>
static auto deferSignals(Work work) {
  struct sigaction note = {}, previous[std::size(kEndingSignals)];
  note.sa_handler = [](int signal) { pendingSignal = signal; };
  note.sa_flags = SA_RESTART;
  for (auto [signal, old] : zip(kEndingSignals, previous))
    sigaction(signal, &note, &old);
  auto result = work();
  for (auto [signal, old] : zip(kEndingSignals, previous))
    sigaction(signal, &old, nullptr);
  if (pendingSignal)
    std::raise(pendingSignal);
  return result;
}

std::unique_ptr<MemoryBuffer> spv::runClang(StringRef tool,
                                            MemoryBufferRef source,
                                            ClangLanguage language,
                                            const SourceOptions &options) {
  Expected<CompiledSource> compiled =
      deferSignals([&] { return compileSource(source, language, options); });
  if (!compiled) {
    if (!compiled.errorIsA<SourceError>())
      WithColor::error(errs(), tool);
    errs() << toString(compiled.takeError()) << '\n';
    return nullptr;
  }
  errs() << compiled->warnings;
  return MemoryBuffer::getMemBufferCopy(compiled->bitcode,
                                        source.getBufferIdentifier());
}
