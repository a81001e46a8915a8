FROM python:3.11-slim

RUN useradd --create-home whythread && install -d -o whythread /data /cache
COPY . /source
RUN pip install --no-cache-dir --constraint /source/requirements.lock '/source[postgres,slack,telegram]' && rm -r /source

USER whythread
ENV WHYTHREAD_HOME=/data WHYTHREAD_CACHE=/cache HF_HOME=/cache/hub
VOLUME /data /cache
EXPOSE 8747
ENTRYPOINT ["whythread"]
CMD ["serve", "--host", "0.0.0.0"]
