//===- Requirements.cpp - Chooses what a module declares ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//
//
// A need may offer several capabilities, and a version or several extensions.
// The needs without a choice go first, since they often settle the others.
//
//===----------------------------------------------------------------------===//

#include "SpvDialect/Dialect/Transforms/Requirements.h"

#include "Needs.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::spv;
using namespace mlir::spv::detail;

/// The extensions that ask for more than version 1.0.
static constexpr std::pair<Extension, Version> extensionVersions[] = {
    {Extension::SPV_KHR_vulkan_memory_model, Version::V1_3},
    {Extension::SPV_KHR_workgroup_memory_explicit_layout, Version::V1_4},
    {Extension::SPV_EXT_mesh_shader, Version::V1_4},
    {Extension::SPV_NV_shader_invocation_reorder, Version::V1_4},
    {Extension::SPV_EXT_shader_invocation_reorder, Version::V1_4},
    {Extension::SPV_QCOM_image_processing, Version::V1_4},
    {Extension::SPV_QCOM_image_processing2, Version::V1_4},
};

static Version getMinVersion(Extension extension) {
  for (auto [each, version] : extensionVersions)
    if (each == extension)
      return version;
  return Version::V1_0;
}

static std::string listCapabilities(const Need &need) {
  return "the capability " +
         llvm::join(llvm::map_to_vector(need.capabilities, stringifyCapability),
                    " or ");
}

static std::string listSources(const Need &need) {
  SmallVector<std::string> sources;
  if (need.version != Version::Never)
    sources.push_back(("version " + getName(need.version)).str());
  for (Extension extension : need.extensions)
    sources.push_back(getName(extension).str());
  return llvm::join(sources, " or ");
}

static InFlightDiagnostic emitNeed(const Need &need, StringRef what) {
  return need.op->emitOpError() << "needs " << what << " for " << need.cause;
}

/// The need for a capability's own version or extension.
static Need getNeedOf(Capability capability, Operation *op) {
  const Availability &availability = getAvailability(capability);
  Need need;
  llvm::append_range(need.extensions, availability.extensions);
  need.version = availability.version;
  need.lastVersion = availability.lastVersion;
  need.op = op;
  need.cause = ("the capability " + stringifyCapability(capability)).str();
  return need;
}

template <typename Range>
static bool isMetBy(const Need &need, const Range &declared) {
  return need.capabilities.empty() ||
         llvm::any_of(need.capabilities, [&](Capability choice) {
           return llvm::any_of(declared, [&](Capability each) {
             return implies(each, choice);
           });
         });
}

template <typename Choices>
static SmallVector<const Need *> byFewestChoices(ArrayRef<Need> needs,
                                                 Choices Need::*choices) {
  SmallVector<const Need *> order(llvm::make_pointer_range(needs));
  llvm::sort(order, [&](const Need *a, const Need *b) {
    return std::pair((a->*choices).size(), a - needs.data()) <
           std::pair((b->*choices).size(), b - needs.data());
  });
  return order;
}

namespace {
class Solver {
public:
  Solver(spv::ModuleOp module, const TargetEnv &target)
      : module(module), target(target),
        isKernel(module.getMemoryModel() == MemoryModel::OpenCL),
        needs(NeedCollector(module, target.getName().empty()
                                        ? NeedCollector::Rules::Prose
                                        : NeedCollector::Rules::All)
                  .collect()),
        version(target.getMinVersion()) {
    if (RequirementsAttr old = module.getRequirementsAttr();
        old && target.getName().empty()) {
      version = old.getVersion();
      keepsVersion = true;
    }
  }

  LogicalResult solve() {
    return success(succeeded(chooseCapabilities()) &&
                   succeeded(chooseVersionAndExtensions()));
  }
  Version getVersion() const { return version; }
  /// A need for something that the chosen version has removed, or null.
  const Need *findObsoleteNeed() const;
  LogicalResult refuseObsolete(const Need &need) const;
  void apply(bool explain);

private:
  LogicalResult chooseCapabilities();
  LogicalResult chooseVersionAndExtensions();
  auto rank(Capability capability) const;
  bool raisesVersion(Extension extension) const {
    return getMinVersion(extension) >
           (keepsVersion ? version : target.getMaxVersion());
  }
  bool allows(const Need &need, Extension extension) const;
  LogicalResult chooseSource(const Need &need);
  void raiseVersion(Version to, const Need &need);
  LogicalResult refuse(const Need &need, StringRef what, StringRef remedy);

  spv::ModuleOp module;
  const TargetEnv &target;
  bool isKernel, keepsVersion = false;
  std::vector<Need> needs;

  // Each choice, with the need that led to it.
  llvm::MapVector<Capability, Need> capabilities;
  llvm::MapVector<Extension, Need> extensions;
  Version version;
  std::optional<Need> versionCause;
};
} // namespace

LogicalResult Solver::refuse(const Need &need, StringRef what,
                             StringRef remedy) {
  InFlightDiagnostic error = emitNeed(need, what);
  if (target.getName().empty())
    return error << ", which the options forbid";
  error << ", which the target '" << target.getName() << "' does not allow";
  if (!remedy.empty())
    error << "; if the device has it, use the target '" << target.getName()
          << '+' << remedy << "'";
  return error;
}

/// Lower is better.
auto Solver::rank(Capability capability) const {
  static const TargetEnv vulkan = llvm::cantFail(TargetEnv::parse("vulkan"));
  const Availability &availability = getAvailability(capability);
  bool needsExtension =
      availability.version > (keepsVersion ? version : target.getMaxVersion());
  auto avoids = [&](Extension each) { return target.avoids(each); };
  auto raises = [&](Extension each) { return raisesVersion(each); };
  return std::tuple(
      implies(capability, isKernel ? Capability::Matrix : Capability::Kernel) ||
          (!isKernel && capability == Capability::Addresses),
      target.avoids(capability) ||
          (needsExtension && !availability.extensions.empty() &&
           llvm::all_of(availability.extensions, avoids)),
      needsExtension && llvm::all_of(availability.extensions, raises),
      needsExtension, !isKernel && !vulkan.allows(capability),
      needsExtension && llvm::none_of(availability.extensions, isPortable));
}

LogicalResult Solver::chooseCapabilities() {
  auto chosen = [&] { return llvm::make_first_range(capabilities); };
  for (const Need *need : byFewestChoices(needs, &Need::capabilities)) {
    // An implied capability is still chosen, for the sake of its extension.
    if (need->capabilities.size() != 1 && isMetBy(*need, chosen()))
      continue;
    auto allowed =
        llvm::filter_to_vector(need->capabilities, [&](Capability each) {
          return target.allows(each);
        });
    if (allowed.empty())
      return refuse(*need, listCapabilities(*need),
                    stringifyCapability(need->capabilities.front()));
    capabilities.try_emplace(
        *llvm::min_element(allowed,
                           [&](auto a, auto b) { return rank(a) < rank(b); }),
        *need);
  }

  // A later choice may have made an earlier one idle.
  for (Capability candidate : llvm::to_vector(chosen())) {
    auto others = llvm::filter_to_vector(
        chosen(), [&](Capability each) { return each != candidate; });
    if (capabilities[candidate].capabilities.size() > 1 &&
        llvm::all_of(needs,
                     [&](const Need &need) { return isMetBy(need, others); }))
      capabilities.erase(candidate);
  }
  return success();
}

bool Solver::allows(const Need &need, Extension extension) const {
  if (target.forbids(extension) ||
      getMinVersion(extension) > target.getMaxVersion())
    return false;
  return target.allows(extension) ||
         llvm::any_of(capabilities,
                      [&](const auto &entry) {
                        return llvm::is_contained(
                            getAvailability(entry.first).extensions, extension);
                      }) ||
         // What the capability allows, its extension does.
         !need.capabilities.empty();
}

void Solver::raiseVersion(Version to, const Need &need) {
  if (to > version) {
    version = to;
    versionCause = need;
  }
}

LogicalResult Solver::chooseSource(const Need &need) {
  if (need.version <= version ||
      llvm::any_of(need.extensions,
                   [&](Extension each) { return extensions.contains(each); }))
    return success();

  auto allowed = llvm::filter_to_vector(
      need.extensions, [&](Extension each) { return allows(need, each); });
  auto cost = [&](Extension each) {
    return std::tuple(target.avoids(each), raisesVersion(each),
                      !isPortable(each),
                      !getName(each).starts_with("SPV_KHR_"));
  };
  const Extension *best = llvm::min_element(
      allowed, [&](Extension a, Extension b) { return cost(a) < cost(b); });
  bool hasExtension = !allowed.empty();
  if (need.version <= target.getMaxVersion() &&
      (!keepsVersion || !hasExtension || target.avoids(*best))) {
    raiseVersion(need.version, need);
    return success();
  }
  if (!hasExtension)
    return refuse(need, listSources(need),
                  need.extensions.empty() ? ""
                                          : getName(need.extensions.front()));
  extensions.try_emplace(*best, need);
  raiseVersion(getMinVersion(*best), need);
  return success();
}

LogicalResult Solver::chooseVersionAndExtensions() {
  for (auto &[capability, cause] : capabilities) {
    Need own = getNeedOf(capability, cause.op);
    // An implied capability needs no version of its own.
    if (!own.extensions.empty() ||
        llvm::none_of(capabilities, [&, self = capability](auto &other) {
          return other.first != self && implies(other.first, self);
        }))
      needs.push_back(std::move(own));
  }

  // A higher version may make an extension idle, so repeat until it holds.
  for (Version before = Version::Never; before != version;) {
    before = version;
    extensions.clear();
    for (const Need *need : byFewestChoices(needs, &Need::extensions))
      if (failed(chooseSource(*need)))
        return failure();
  }
  return success();
}

const Need *Solver::findObsoleteNeed() const {
  auto found = llvm::find_if(
      needs, [&](const Need &need) { return need.lastVersion < version; });
  return found == needs.end() ? nullptr : &*found;
}

LogicalResult Solver::refuseObsolete(const Need &need) const {
  InFlightDiagnostic error = emitNeed(
      need, ("version " + getName(need.lastVersion) + " or earlier").str());
  error << ", but the module has " << getName(version);
  if (versionCause)
    error.attachNote(versionCause->op->getLoc())
        << "for " << versionCause->cause;
  return error;
}

void Solver::apply(bool explain) {
  auto remark = [&](const Need &need, const Twine &what) {
    if (explain)
      emitRemark(need.op->getLoc()) << "'" << need.op->getName() << "' needs "
                                    << what << " for " << need.cause;
  };
  if (versionCause)
    remark(*versionCause, "version " + getName(version));

  SmallVector<Capability> declared;
  for (auto &[capability, cause] : capabilities) {
    // PoCL takes only a module that declares Kernel itself.
    bool isLookedFor =
        capability == Capability::Kernel && !target.getName().empty();
    if (!isLookedFor &&
        llvm::any_of(capabilities, [&, self = capability](auto &other) {
          return other.first != self && implies(other.first, self);
        }))
      continue;
    declared.push_back(capability);
    remark(cause, "the capability " + stringifyCapability(capability));
  }
  llvm::sort(declared);

  MLIRContext *context = module.getContext();
  SmallVector<StringAttr> names;
  for (auto &[extension, cause] : extensions) {
    names.push_back(StringAttr::get(context, getName(extension)));
    remark(cause, getName(extension));
  }
  if (RequirementsAttr old = module.getRequirementsAttr())
    for (StringAttr name : old.getExtensions())
      if (!lookupExtension(name))
        names.push_back(name);
  llvm::sort(names,
             [](StringAttr a, StringAttr b) { return a.compare(b) < 0; });

  module.setRequirementsAttr(
      RequirementsAttr::get(context, version, declared, names));
  if (target.hasLimits()) {
    // The lists of version 1.4 hold every variable that counts.
    updateInterfaces(module, Version::V1_4);
    warnOfLimits(module, target);
  }
  updateInterfaces(module, version);
}

LogicalResult spv::inferRequirements(spv::ModuleOp module,
                                     const TargetEnv &target, bool explain) {
  // An upgrade changes the needs, and those may raise the version again.
  for (Version upgraded = Version::V1_0;;) {
    Solver solver(module, target);
    if (failed(solver.solve()))
      return failure();
    const Need *obsolete = solver.findObsoleteNeed();
    if (!obsolete) {
      solver.apply(explain);
      return success();
    }
    if (solver.getVersion() <= upgraded)
      return solver.refuseObsolete(*obsolete);
    upgraded = solver.getVersion();
    if (failed(upgrade(module, upgraded)))
      return failure();
  }
}

LogicalResult spv::verifyRequirements(spv::ModuleOp module) {
  RequirementsAttr declared = module.getRequirementsAttr();
  std::vector<Need> needs =
      NeedCollector(module, NeedCollector::Rules::Grammar).collect();
  for (Capability capability : declared.getCapabilities())
    needs.push_back(getNeedOf(capability, module));

  for (const Need &need : needs) {
    std::string missing;
    if (!isMetBy(need, declared.getCapabilities()))
      missing = listCapabilities(need);
    else if (need.lastVersion < declared.getVersion())
      missing = ("version " + getName(need.lastVersion) + " or earlier").str();
    // The capability vouches for the version.
    else if (need.capabilities.empty() &&
             need.version > declared.getVersion() &&
             llvm::none_of(declared.getExtensions(), [&](StringAttr name) {
               std::optional<Extension> known = lookupExtension(name);
               return known && llvm::is_contained(need.extensions, *known);
             }))
      missing = listSources(need);
    if (!missing.empty())
      return emitNeed(need, missing) << ", which the module does not declare; "
                                        "run --spv-infer-requirements";
  }
  return success();
}
