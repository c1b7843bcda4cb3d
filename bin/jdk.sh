# Sourced by the project's scripts and the archive's launcher. Selects the JDK in JAVA_HOME, or else
# the one on the PATH, sets jdk_bin to the prefix of its commands, and defines run_java.
jdk_bin=${JAVA_HOME:+$JAVA_HOME/bin/}

reject_jdk() {
  echo "Error: cpgscore requires JDK 25 or later, but $1. Install it from https://adoptium.net or with 'conda install -c conda-forge openjdk=25', and set JAVA_HOME to its directory." >&2
  exit 1
}

java_path=$(command -v "${jdk_bin}java") || reject_jdk "the command ${jdk_bin}java was not found"
# Reading the release file is much faster than starting a JVM. A shim for java has no such file.
java_path=$(readlink -f "$java_path")
if [ -r "${java_path%/bin/*}/release" ]; then
  while IFS='="' read -r key _ version _; do
    if [ "$key" = JAVA_VERSION ] && [ "${version%%[!0-9]*}" -lt 25 ]; then
      reject_jdk "$java_path is version $version"
    fi
  done <"${java_path%/bin/*}/release"
fi

# Prints the -Xmx option for the --memory among the arguments. Starts a JVM only if there is one.
heap_option() {
  case " $*" in *" --memory"*)
    "${jdk_bin}java" -XX:+UseSerialGC -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Xlog:disable \
      -Xms8m -Xmx32m -cp "${cpgscore_jar:?}" org.cpgscore.start.HeapOption "$@"
    ;;
  esac
}

# Prints the JVM option for jobs that end before the optimising compiler has paid for itself.
compiler_option() {
  case " $* " in *"cpgscore.jar evaluate "* | *" --help "*) printf %s -XX:TieredStopAtLevel=1 ;; esac
}

# Replaces the shell with a JVM. The caller sets jvm_options_file and cpgscore_jar.
# GLIBC_TUNABLES puts off-heap matrices in huge pages, which makes loading a large one much faster.
run_java() {
  max_heap_option=$(heap_option "$@") || exit
  # shellcheck disable=SC2046,SC2086 # CPGSCORE_JAVA_OPTS holds several words.
  GLIBC_TUNABLES="${GLIBC_TUNABLES:+$GLIBC_TUNABLES:}glibc.malloc.hugetlb=1" exec "${jdk_bin}java" \
    "@${jvm_options_file:?}" $max_heap_option $(compiler_option "$@") ${CPGSCORE_JAVA_OPTS:-} "$@"
}
