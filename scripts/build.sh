# Builds what ./tarn runs. Sourced after jdk.sh, by launchers that set $root.
#
#   $cache/libraries.*/   the dependencies, with their native libraries unpacked
#   $cache/build.*/       tarn.jar, its AOT cache, and a link to the libraries
#   $cache/current        the name of the finished build, replaced in one step
#
# A build never changes once it is finished, so a running Tarn is not disturbed by the next one.
# This is plain javac: `./dev test` does the linting.

if [[ -d $root/src ]]; then
  cache=$root/.cache/launcher
  inputs=("$root/src/main" "$root/pom.xml" "$root/scripts")
else
  cache=${XDG_CACHE_HOME:-$HOME/.cache}/tarn$root
  inputs=("$root/lib" "$root/scripts")
fi

# Sets $build, and succeeds if nothing has changed since that build began.
is_built() {
  local name jdk
  [[ -r $cache/current ]] && read -r name jdk <"$cache/current" && build=$cache/$name &&
    [[ $jdk == "$JAVA_HOME" && -e $build/began ]] &&
    [[ -z $(find "${inputs[@]}" "$JAVA_HOME/release" -newer "$build/began" -print -quit) ]]
}

ensure_built() {
  is_built && return 0
  if ! mkdir -p "$cache" 2>/dev/null || [[ ! -w $cache ]]; then
    echo "tarn: the first start must write to $cache. For an archive, XDG_CACHE_HOME chooses that folder." >&2
    exit 2
  fi
  {
    # Without flock, concurrent starts each make a build of their own.
    if command -v flock >/dev/null; then flock 9; fi
    is_built || make_build </dev/null >&2
  } 9>"$cache/lock"
}

# Sets $java_options for a command. All but the compiler's must be the same for the training run.
set_java_options() {
  java_options=(
    -XX:+UseSerialGC -XX:-UsePerfData -XX:+DisplayVMOutputToStderr -Xlog:disable
    # DuckDB's driver loads the flight recorder if it can, which takes longer than loading DuckDB.
    -Djfr.unsupported.vm=true
    --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow
    "-Djava.library.path=$build/libraries" "-Dorg.sqlite.lib.path=$build/libraries"
    -cp "$build/tarn.jar:$build/libraries/*"
  )
  # Touching a new heap page by page takes longer than filling it with rows.
  [[ $OSTYPE != linux* ]] || java_options+=(-XX:+UseTransparentHugePages)
  # A server's buffers of rows outlive several collections unless the young generation has room.
  [[ ${1:-} != serve ]] || java_options+=(-XX:InitialRAMPercentage=6)
  [[ ${1:-} == serve ]] || java_options+=(
    # Most runs end before it pays to compile what was hot in the training run.
    -XX:+UnlockDiagnosticVMOptions -XX:-AOTReplayTraining
    # For the same reason, the optimising compiler waits five times as long as it would.
    -XX:Tier4InvocationThreshold=25000 -XX:Tier4MinInvocationThreshold=3000
    -XX:Tier4CompileThreshold=75000 -XX:Tier4BackEdgeThreshold=200000
  )
}

make_build() {
  echo "tarn: building, which later starts do not repeat..."
  build=$(mktemp -d "$cache/build.XXXXXX")
  chmod 755 "$build"
  touch "$build/began"
  link_libraries
  if [[ -d $root/src ]]; then compile; else cp "$root/lib/tarn.jar" "$build"; fi
  [[ ${TARN_AOT:-on} == off ]] || train
  echo "${build##*/} $JAVA_HOME" >"$build/current"
  mv "$build/current" "$cache/current"
  remove_old_builds
}

link_libraries() {
  local libraries staging
  libraries=$cache/libraries.$({ cat "$root/pom.xml" 2>/dev/null || ls -l "$root/lib"; } | cksum | tr ' ' -)
  if [[ ! -d $libraries ]]; then
    staging=$build/${libraries##*/}
    copy_dependencies "$staging"
    (cd "$staging" && unpack_native_libraries)
    mv "$staging" "$cache" || [[ -d $libraries ]]
  fi
  ln -s "../${libraries##*/}" "$build/libraries"
}

copy_dependencies() {
  mkdir -p "$1"
  if [[ -d $root/src ]]; then
    require_maven
    (cd "$root" && mvn -q -B dependency:copy-dependencies -DincludeScope=runtime "-DoutputDirectory=$1")
  else
    cp "$root"/lib/*.jar "$1"
    rm "$1/tarn.jar"
  fi
}

# As shipped, both drivers copy their native library to a temporary file at every start.
unpack_native_libraries() {
  local jar=$JAVA_HOME/bin/jar duckdb sqlite suffix driver
  case $(uname -sm) in
    'Linux x86_64') duckdb=linux_amd64 sqlite=Linux/x86_64 suffix=so ;;
    'Linux aarch64') duckdb=linux_arm64 sqlite=Linux/aarch64 suffix=so ;;
    'Darwin arm64') duckdb=macos_arm64 sqlite=Mac/aarch64 suffix=dylib ;;
    *) return 0 ;;
  esac
  "$jar" xf sqlite-jdbc-*.jar "org/sqlite/native/$sqlite/"
  mv "org/sqlite/native/$sqlite/libsqlitejdbc.$suffix" .
  rm -r org
  # DuckDB's driver looks on the library path only if its jar holds no library.
  driver=$(echo duckdb_jdbc-*.jar)
  "$jar" xf "$driver" org META-INF "libduckdb_java.so_$duckdb"
  mv "libduckdb_java.so_$duckdb" "libduckdb_java.$suffix"
  "$jar" cfM "$driver" org META-INF
  rm -r org META-INF
}

project_version() {
  sed -n 's|^  <version>\(.*\)</version>|\1|p' "$root/pom.xml"
}

compile() {
  (cd "$root" && find src/main/java -name '*.java' >"$build/sources" &&
    "$JAVA_HOME/bin/javac" -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -g -proc:none -nowarn \
      -d "$build/classes" -cp "$build/libraries/*" "@$build/sources")
  cp -R "$root/src/main/resources/." "$build/classes"
  echo "Implementation-Version: $(project_version)" >"$build/manifest"
  "$JAVA_HOME/bin/jar" cf0m "$build/tarn.jar" "$build/manifest" -C "$build/classes" .
  rm -r "$build/classes" "$build/sources" "$build/manifest"
}

# The demo goes through every layer, so it loads the classes that most runs need.
train() {
  set_java_options
  if "$JAVA_HOME/bin/java" "${java_options[@]}" "-XX:AOTCacheOutput=$build/tarn.aot" \
    io.tarn.cli.Main demo --home "$build/training" >"$build/training.log" 2>&1; then
    rm "$build/training.log"
  else
    echo "tarn: the training run failed, so starts may be slower; see $build/training.log"
  fi
  rm -rf "$build/training"
}

# Keeps what another start may have chosen a moment ago, and what a running Tarn may still open.
remove_old_builds() {
  local old
  ls -dt "$cache"/build.* | tail -n +4 | while IFS= read -r old; do
    if [[ $old != "$build" ]] && ! pgrep -f "${old##*/}/tarn.jar" >/dev/null 2>&1; then rm -rf "$old"; fi
  done
  for old in "$cache"/libraries.*; do
    [[ -n $(find "$cache" -maxdepth 2 -lname "../${old##*/}") ]] || rm -rf "$old"
  done
}
