# One image for the site and every worker. PyPI's torch brings its own CUDA libraries.
FROM python:3.15-slim

WORKDIR /source
COPY requirements.txt ./
RUN pip install --no-cache-dir --requirement requirements.txt
COPY . ./
RUN pip install --no-cache-dir '.[s3,transformer]' \
    && useradd --uid 1000 --create-home dsre \
    && install --directory --owner dsre --mode 700 /data /files

USER dsre
WORKDIR /data
ENV DSRE_HOME=/data DSRE_FILES=/files HF_HOME=/data/huggingface
EXPOSE 8000
ENTRYPOINT ["dsre"]
CMD ["serve", "--host", "0.0.0.0", "--no-worker"]
