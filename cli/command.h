#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace waitscope::cli {

struct ArgumentDescription {
  std::vector<std::string> flags;  // Such as "-o" and "--output"; none if it is positional.
  std::string value_name;          // Empty for a switch.
  std::string help;
  std::vector<std::string> choices;
  bool is_required;
};

struct CommandDescription {
  std::string name;
  std::string summary;
  std::vector<ArgumentDescription> arguments;
};

// The commands that are not hidden, for the manual page and the shell's completion.
std::vector<CommandDescription> describe_commands();

// A command's arguments, in CLI11's notation: "DIR" is positional, "-o,--output" an option. Only
// main.cc includes CLI11, which is slow to compile.
class Arguments {
 public:
  explicit Arguments(CLI::App& app) : app_(app) {}

  void flag(const std::string& names, bool& value, const std::string& help);
  void required(const std::string& names, std::string& value, const std::string& help,
                const std::vector<std::string>& choices = {});
  void required(const std::string& names, std::vector<std::string>& values,
                const std::string& help);
  void optional(const std::string& names, const std::string& value_name, std::string& value,
                const std::string& help, const std::vector<std::string>& choices = {});
  void optional(const std::string& names, const std::string& value_name,
                std::optional<double>& value, const std::string& help);
  // A switch that also takes a value, as in --merge=off; alone it gives "true".
  void switch_text(const std::string& names, std::string& value, const std::string& help);
  // Everything from the first word that is no option on, untouched.
  void rest(const std::string& name, std::vector<std::string>& values, const std::string& help);

  // Fills in the rest, since CLI11 would take a word such as "[a,b]" apart. Returns how many of
  // the words are left for CLI11.
  int take_rest(int count, char** words);
  const std::vector<ArgumentDescription>& descriptions() const { return descriptions_; }

 private:
  void declared(CLI::Option* option, const std::vector<std::string>& choices = {});

  CLI::App& app_;
  std::vector<std::string>* rest_ = nullptr;
  std::vector<ArgumentDescription> descriptions_;
};

// An exception from the action is printed as an error, with exit status 2.
using Action = std::function<int()>;

// Each command is one file in commands/ that defines one of these at namespace scope.
struct Command {
  // `declare` binds the arguments to storage that the action it returns keeps alive. Commands are
  // listed by `order`; one with an empty summary is hidden.
  Command(int order, const char* name, const char* summary, Action (*declare)(Arguments&));

  int order;
  const char* name;
  const char* summary;
  Action (*declare)(Arguments&);
};

}  // namespace waitscope::cli
