// cusimcc: builds a CUDA file for the simulator. It preprocesses, rewrites, compiles with
// access hooks, redirects a few C library calls, and links unless told -c.
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "compiler/rewriter.hpp"
#include "compiler/source.hpp"
#include "compiler/unsupported.hpp"
#include "support/process.hpp"
#include "toolchain.hpp"

namespace cusim {
namespace {

using Words = std::vector<std::string>;

Words operator+(Words left, const Words& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

struct Options {
  std::string input;
  std::string output;
  std::string depfile;
  std::string headers = kIncludeDirectory;
  std::string generated_headers = kGeneratedIncludeDirectory;
  Words preprocessor;
  Words warnings;
  bool link = true;
  bool debug = false;
};

Options parse_options(const Words& words) {
  Options options;
  for (size_t i = 0; i < words.size(); ++i) {
    const std::string& word = words[i];
    const bool has_value = i + 1 < words.size();
    if (word == "-o" && has_value) {
      options.output = words[++i];
    } else if (word == "--depfile" && has_value) {
      options.depfile = words[++i];
    } else if (word == "--headers" && has_value) {  // A copy of both folders, for a sandbox.
      options.headers = options.generated_headers = words[++i];
    } else if (word == "-c") {
      options.link = false;
    } else if (word == "--debug") {
      options.debug = true;
    } else if (word.starts_with("-I") || word.starts_with("-D")) {
      options.preprocessor.push_back(word);
    } else if (word.starts_with("-W")) {
      options.warnings.push_back(word);
    } else if (!word.starts_with('-') && options.input.empty()) {
      options.input = word;
    } else {
      throw std::runtime_error("cusimcc: unexpected argument " + word);
    }
  }
  if (options.input.empty() || options.output.empty()) {
    throw std::runtime_error(
        "usage: cusimcc FILE.cu -o OUTPUT [-c] [--debug] [--depfile FILE] "
        "[--headers DIR] [-IDIR] [-DNAME] [-WWARNING]");
  }
  if (!options.depfile.empty()) {
    options.preprocessor =
        options.preprocessor + Words{"-MD", "-MF", options.depfile, "-MQ", options.output};
  }
  return options;
}

void run_step(const Words& command) {
  const ProcessResult result = run_process(command);
  if (!result.succeeded) throw std::runtime_error(result.output + name_unsupported(result.output));
}

Words language_flags(const Options& options) {
  return {kCompiler, "-std=c++20", options.debug ? "-O0" : "-O1"};
}

/// Flags that keep each access of the source one access of the program, and announce it.
Words instrumentation_flags() {
  // Indices wrap as they do in a 32-bit register, so that an overflow lands out of bounds.
  const Words common = {"-g",
                        "-fsanitize=thread",
                        "-fwrapv",
                        "-fno-strict-aliasing",
                        "-fno-optimize-sibling-calls",
                        "-fno-math-errno",
                        "-fPIE",
                        "-fno-plt",
                        "-fno-builtin-printf",
                        "-Werror=return-type",
                        "-Wno-narrowing"};
  if (kCompilerIsClang) {
    return common + Words{"-gdwarf-4", "-mllvm", "-tsan-distinguish-volatile=1", "-mllvm",
                          "-tsan-instrument-read-before-write=1"};
  }
  return common + Words{"--param=tsan-distinguish-volatile=1", "-fno-tree-sra", "-fno-thread-jumps",
                        "-fno-aggressive-loop-optimizations", "-fno-tree-sink"};
}

/// Sends calls that device code may make to runtime/api/c_library.cpp.
Words redirections() {
  Words flags;
  for (const std::string name :
       {"memcpy", "memmove", "memset", "printf", "malloc", "free", "__assert_fail", "_Znwm",
        "_Znam", "_ZdlPv", "_ZdaPv", "_ZdlPvm", "_ZdaPvm"}) {
    flags.push_back(std::string("--redefine-sym=").append(name).append("=cusim_").append(name));
  }
  return flags;
}

void rewrite_file(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  const std::string rewritten = rewrite(text.str());
  std::ofstream out(path, std::ios::binary);
  if (!(out << rewritten << std::flush)) throw std::runtime_error("cusimcc: cannot write " + path);
}

void build(const Options& options) {
  const std::string translated = options.output + ".ii";
  const std::string object = options.link ? options.output + ".o" : options.output;
  run_step(language_flags(options) + options.preprocessor +
           Words{"-E", "-U_FORTIFY_SOURCE", "-D__CUDACC__", "-isystem", options.headers, "-isystem",
                 options.generated_headers, "-include", "cuda_runtime.h", "-x", "c++",
                 options.input, "-o", translated});
  rewrite_file(translated);
  run_step(language_flags(options) + instrumentation_flags() + options.warnings +
           Words{"-fdebug-prefix-map=" + options.headers + "=" + kIncludeDirectory, "-c", "-x",
                 "c++-cpp-output", translated, "-o", object});
  std::remove(translated.c_str());
  run_step(Words{kObjcopy} + redirections() + Words{object});
  if (!options.link) return;
  run_step({kCompiler, object, std::string("-L") + kLibraryDirectory, "-lcusim", "-pthread",
            "-Xlinker", "-rpath", "-Xlinker", kLibraryDirectory, "-o", options.output});
  std::remove(object.c_str());
}

}  // namespace
}  // namespace cusim

int main(int argc, char** argv) {
  setenv("LC_ALL", "C", 1);  // name_unsupported reads the compiler's messages.
  try {
    cusim::build(cusim::parse_options({argv + 1, argv + argc}));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
