# UNTESTED: this image has never been built. Build it in the folder that the archive unpacks to:
#   docker build -f deploy/Dockerfile -t tarn .
#   docker run -v tarn:/var/lib/tarn -p 127.0.0.1:5432:5432 -e TARN_ADMIN_PASSWORD tarn
FROM eclipse-temurin:25-jdk
RUN useradd --system --create-home --home-dir /var/lib/tarn tarn && install -d -o tarn /var/cache/tarn
COPY . /opt/tarn
USER tarn
ENV TARN_HOME=/var/lib/tarn/home XDG_CACHE_HOME=/var/cache/tarn PATH=/opt/tarn/bin:$PATH
# The first start unpacks the native libraries and trains the JVM's cache, so no container has to.
RUN tarn --version
VOLUME /var/lib/tarn
EXPOSE 5432 1433 8276
ENTRYPOINT ["tarn"]
CMD ["serve", "--listen", "0.0.0.0"]
