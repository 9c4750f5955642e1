if [[ -f ../shared/test262/test262-subset.tar.gz ]]; then
	export TEST262_DIR=$scratch/test262
	mkdir "$TEST262_DIR"
	tar -xzf ../shared/test262/test262-subset.tar.gz -C "$TEST262_DIR" --no-same-owner
fi
