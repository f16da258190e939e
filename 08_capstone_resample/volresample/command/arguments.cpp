#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>

#include "request.hpp"

namespace volresample {
namespace {

constexpr std::array kModes{"nearest", "linear", "cubic", "label"};
constexpr std::array kDevices{"auto", "gpu", "cpu"};

template <typename T>
bool parse_number(std::string_view word, T& number) {
  while (word.starts_with(' ')) word.remove_prefix(1);
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  return error == std::errc{} && end == word.data() + word.size();
}

/// "X,Y,Z", or one number for all three.
template <typename T>
std::array<T, 3> parse_triple(const std::string& option, const std::string& word) {
  std::vector<T> numbers;
  bool valid = true;
  for (size_t first = 0; first <= word.size();) {
    const size_t comma = std::min(word.find(',', first), word.size());
    valid = parse_number(word.substr(first, comma - first), numbers.emplace_back()) && valid;
    first = comma + 1;
  }
  if (valid && numbers.size() == 1) return {numbers[0], numbers[0], numbers[0]};
  if (valid && numbers.size() == 3) return {numbers[0], numbers[1], numbers[2]};
  throw Error(option + " takes three " + (std::is_integral_v<T> ? "whole " : "") +
              "numbers as X,Y,Z, not '" + word + "'.");
}

/// Such as 512M or 1.5GiB.
uint64_t parse_bytes(const std::string& option, const std::string& word) {
  const size_t end = std::min(word.find_first_not_of("0123456789."), word.size());
  const std::string unit = CLI::detail::to_lower(word.substr(end));
  const size_t power = unit.empty() ? std::string::npos : std::string_view("kmgt").find(unit[0]);
  double number = 0;
  if (power != std::string::npos &&
      (unit.size() == 1 || unit.substr(1) == "b" || unit.substr(1) == "ib") &&
      parse_number(word.substr(0, end), number) && number > 0 && number < 1e6) {
    return static_cast<uint64_t>(number * static_cast<double>(uint64_t{1024} << (10 * power)));
  }
  throw Error(option + " takes an amount such as 512M or 8G, not '" + word + "'.");
}

template <typename Choice, size_t kCount>
Choice parse_choice(const std::string& option, const std::string& word,
                    const std::array<const char*, kCount>& names) {
  const auto found = std::find(names.begin(), names.end(), word);
  if (found != names.end()) return static_cast<Choice>(found - names.begin());
  throw Error(option + " takes one of " + CLI::detail::join(names, ", ") + ", not '" + word + "'.");
}

}  // namespace

std::optional<Request> parse_arguments(int argc, char** argv) {
  Request request;
  Options& options = request.options;
  std::vector<std::string> inputs;
  std::string shard;
  int targets = 0;
  CLI::App app("Resamples NIfTI volumes on a GPU or the CPU.", "volresample");
  const auto add = [&](const std::string& name, const std::string& value, const std::string& help,
                       const std::function<void(const std::string&)>& take) {
    return app.add_option_function<std::string>(name, take, help)->type_name(value);
  };
  const auto aim_at = [&](const decltype(options.target)& target) {
    options.target = target;
    ++targets;
  };
  app.add_option("input", inputs, "Files, or folders to search for them")->type_name("INPUT");
  add("-o,--output", "FILE_OR_DIR", "A .nii or .nii.gz file, or a folder", [&](auto& word) {
    request.output = word;
  })->required();
  add("--spacing", "X,Y,Z", "The new voxels' size in millimeters",
      [&](auto& word) { aim_at(Spacing{parse_triple<double>("--spacing", word)}); });
  add("--size", "X,Y,Z", "The new number of voxels",
      [&](auto& word) { aim_at(Size{parse_triple<int64_t>("--size", word)}); });
  add("--like", "REF", "Take the grid of this file", [&](auto& word) { aim_at(Like{word}); });
  add("--mode", "MODE", "nearest, linear (the default), cubic or label",
      [&](auto& word) { options.mode = parse_choice<Mode>("--mode", word, kModes); });
  add("--dtype", "T", "The output's type, such as int16",
      [&](auto& word) { options.type = parse_choice<Type>("--dtype", word, kTypeNames); });
  add("--fill", "V", "With --like, the value outside the input (0)", [&](auto& word) {
    if (!parse_number(word, options.fill.emplace()))
      throw Error("--fill takes a number, not '" + word + "'.");
  });
  app.add_flag("--antialias", options.antialias, "Smooth along the axes that shrink");
  add("--device", "DEVICE", "auto (the default), gpu or cpu",
      [&](auto& word) { options.device = parse_choice<Device>("--device", word, kDevices); });
  add("--threads", "N", "CPU threads (all)", [&](auto& word) {
    if (!parse_number(word, options.threads) || options.threads < 1 || options.threads > 1024) {
      throw Error("--threads takes 1 to 1024, not '" + word + "'.");
    }
  });
  add("--memory", "BYTES", "The budget for voxels in memory (4G)",
      [&](auto& word) { options.memory_bytes = parse_bytes("--memory", word); });
  add("--max-output", "BYTES", "Refuse to make a larger file (32G)",
      [&](auto& word) { options.most_output_bytes = parse_bytes("--max-output", word); });
  add("--shard", "I/N",
      "Take every Nth file, from the Ith, counting from 0 (the MPI or Slurm rank)",
      [&](auto& word) { shard = word; });
  app.add_flag("--skip-done,--skip-existing", request.skip_done,
               "Skip outputs that are up to date");
  app.add_flag("--preview", request.preview,
               "Write slices before and after as a PNG beside each output");
  app.add_flag("--phantom", request.phantom, "Only write a synthetic head, to try the rest on");

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp& help) {
    app.exit(help);
    return std::nullopt;
  } catch (const CLI::Error& error) {
    throw Error(std::string(error.what()) + ". See --help.");
  }
  if (request.output.empty()) throw Error("The output's name is empty.");
  if (request.phantom && (targets > 0 || !inputs.empty()))
    throw Error("--phantom takes only -o FILE.");
  if (!request.phantom && inputs.empty()) throw Error("Name an input file or folder.");
  if (!request.phantom && targets != 1)
    throw Error("Give exactly one of --spacing, --size and --like.");
  request.inputs.assign(inputs.begin(), inputs.end());
  request.shard = choose_shard(shard);
  options.gpu = local_rank();
  return request;
}

}  // namespace volresample
