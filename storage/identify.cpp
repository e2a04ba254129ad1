#include "storage/identify.h"

#include "parsers/formats.h"
#include "parsers/hp/header.h"
#include "parsers/input/decode.h"

namespace heapscope {

StoredFile identify_file(const std::string& path) {
    if (path.ends_with(".toml")) return StoredFile::Configuration;
    try {
        Input input = decode(file_source(path));
        if (looks_like_baseline(input)) return StoredFile::Baseline;
        if (looks_like_exported_hp(input.peek(4096).substr(0, 4096))) return StoredFile::ExportedProfile;
        return looks_like_profile(std::move(input)) ? StoredFile::Profile : StoredFile::Other;
    } catch (const Error&) {
        return StoredFile::Other;
    }
}

}  // namespace heapscope
