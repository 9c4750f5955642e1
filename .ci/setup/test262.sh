if [[ -d ../shared/test262 ]]; then
	export TEST262_DIR=$scratch/test262
	mkdir "$TEST262_DIR"
	for archive in ../shared/test262/*.tar.gz; do
		tar -xzf "$archive" -C "$TEST262_DIR" --no-same-owner
	done
fi
